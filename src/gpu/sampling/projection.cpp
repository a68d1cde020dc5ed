#include "sampling/projection.hpp"

#include <cmath>
#include <numeric>

#include "sampling/scaling.hpp"
#include "sampling/tail.hpp"

namespace warpsim::sampling {
namespace {

using stats::ratio;

/// How far a slice's rate has been seen to be from that of like groups elsewhere in its launch.
constexpr double kLeastDoubt = 0.03;

/// The load around each spot. One group says little, and a wave's groups share the GPU anyway.
std::vector<Load> loads_along(const Sketch& sketch, std::size_t spots_per_slice) {
  const auto count = static_cast<std::ptrdiff_t>(sketch.spots.size());
  const auto reach = std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(spots_per_slice) / 2, 3);
  std::vector<Load> loads;
  for (std::ptrdiff_t spot = 0; spot < count; ++spot) {
    Work near;
    for (std::ptrdiff_t other = std::max(spot - reach, std::ptrdiff_t{0});
         other < std::min(spot + reach + 1, count); ++other)
      near += sketch.spots[other].work;
    loads.emplace_back(near * (1 / near.groups), sketch);
  }
  return loads;
}

/// Whether the first waves take so much longer than the rest, to fetch what all share, that they need a
/// slice.
bool has_slow_opening(const Subject& subject, const Sketch& sketch) {
  constexpr double kWorthTiming = 0.01;
  const Load fetching({0, 0, sketch.table_sectors}, {});
  return fetching.total() > kWorthTiming * Load(sketch.whole(subject.groups()), sketch).total();
}

/// What a trial says of groups like its own.
struct Yardstick {
  Work work;
  Load load;
  double cycles_per_load;
  Work stands_for;
};

/// By how much a group that was timed alone outlasts the others, which go on for so long after its start.
double outlasting(const Trial& alone, const Census& census, const Trial& crowd, double in_company) {
  const auto peak =
      std::ranges::find(census.peaks, alone.slice.first, [](const auto& each) { return each.first; });
  // It was timed after its launch, whose writes may have made it quite another.
  const double instructions = peak->second * static_cast<double>(alone.slice.size());
  const auto timed = static_cast<double>(alone.stats.warp_instructions);
  const double length = alone.is_cut || timed >= instructions / 2
                            ? static_cast<double>(*alone.stats.cycles) * ratio(instructions, timed)
                            : peak->second / crowd.lone_rate;
  // It mostly waits, and company makes its loads take longer.
  const auto latency = [](const Trial& trial) {
    return stats::figure(trial.stats.counters, "loads.latency_mean").value;
  };
  const double slowness = std::max(ratio(latency(crowd), latency(alone)), 1.0);
  return std::max(length - in_company / slowness, 0.0);
}

/// A slice that ran to its end took time to drain, which the launch takes less of if its last groups are
/// shorter.
double overhead_by(const Trial& trial, const Census& census, std::uint64_t wave) {
  constexpr double kOfAnyGroups = 2000;
  const auto last_wave = [&](std::uint64_t end) {
    return census.between(end - std::min(end, wave), end).instructions;
  };
  const double draining = trial.is_cut ? 0 : std::max(trial.overhead - trial.wait - kOfAnyGroups, 0.0);
  const double length = ratio(last_wave(std::llround(census.work.groups)), last_wave(trial.slice.end));
  return trial.overhead - draining * std::max(1 - length, 0.0);
}

}  // namespace

std::vector<Slice> choose_slices(const Subject& subject, const Sketch& sketch, const Effort& effort,
                                 unsigned cores) {
  constexpr std::size_t kMostSlices = 4;
  const std::uint64_t groups = subject.groups();
  const std::uint64_t size = round_up(effort.slice_size(groups, subject.wave, sketch), subject.cluster());
  if (size >= groups) return {{0, groups}};
  if (subject.polls) return {{0, size}};  // The groups before another slice may not all have ended.
  const std::uint64_t turn = cores * subject.cluster();
  const std::uint64_t earliest = has_slow_opening(subject, sketch) ? round_up(size, turn) : 0;
  if (earliest + size > groups) return {{0, groups}};

  const std::vector<Load> loads = loads_along(sketch, sketch.spots.size() * size / groups);
  double total = 0;
  for (const Load& load : loads) total += load.total();
  // Each further slice goes where it brings the most work nearer to a timed one.
  std::vector<double> distances(loads.size(), 1);
  std::vector<Slice> slices;
  while (slices.size() < kMostSlices) {
    std::size_t best = 0;
    double best_gain = 0;
    for (std::size_t spot = 0; spot < loads.size(); ++spot) {
      double gain = 0;
      for (std::size_t other = 0; other < loads.size(); ++other)
        gain +=
            loads[other].total() * std::max(distances[other] - loads[other].shape_distance(loads[spot]), 0.0);
      // The middle is the best guess at whatever drifts along the grid unseen.
      const double off_centre =
          std::abs((static_cast<double>(spot) + 0.5) / static_cast<double>(loads.size()) - 0.5);
      gain = ratio(gain, total) * (1 - 0.2 * off_centre);
      if (gain > best_gain) std::tie(best, best_gain) = std::pair(spot, gain);
    }
    if (!slices.empty() && best_gain < effort.error) break;
    for (std::size_t other = 0; other < loads.size(); ++other)
      distances[other] = std::min(distances[other], loads[other].shape_distance(loads[best]));
    const std::uint64_t centre = groups * (2 * best + 1) / (2 * loads.size());
    std::uint64_t first = std::min(centre - std::min(centre, size / 2), groups - size);
    first = std::max(first - first % turn,
                     earliest);  // Its groups then go to the cores that they would in the launch.
    slices.push_back({first, first + size});
  }
  if (earliest != 0) slices.push_back({0, size});
  std::ranges::sort(slices, {}, &Slice::first);
  slices.erase(std::ranges::unique(slices, {}, &Slice::first).begin(), slices.end());
  return slices;
}

std::optional<std::uint64_t> find_straggler(const Subject& subject, const Census& census,
                                            std::span<const Trial> slices) {
  if (slices.empty() || is_whole(slices, subject)) return std::nullopt;
  const Trial& trial = slices.back();
  std::optional<std::uint64_t> found;
  double most = 0.01 * census.work.instructions / trial.rate, left = census.work.instructions;
  for (std::size_t number = 0; number < census.segments.size(); ++number) {
    const Work& segment = census.segments[number];
    const auto& [group, instructions] = census.peaks[number];
    left -= segment.instructions;
    // At worst, one warp runs all that it has more than its neighbours.
    const double excess = instructions - segment.instructions / segment.groups;
    const double outlasts = excess * subject.grid.warps_per_group() / trial.lone_rate - left / trial.rate;
    if (outlasts > most) std::tie(most, found) = std::pair(outlasts, group);
  }
  return found;
}

double project(const Subject& subject, const Sketch& sketch, const Census& census, const Trials& timed,
               unsigned cores, stats::LaunchStats& stats) {
  const std::vector<Trial>& trials = timed.slices;
  std::vector<Yardstick> yardsticks;
  for (const Trial& trial : trials) {
    const Work work = census.between(trial.slice.first, trial.slice.end);
    const Load load(work, sketch);
    yardsticks.push_back({work, load, ratio(work.instructions / trial.rate, load.total())});
  }
  double cycles = 0, doubt = 0, passed = 0, straggler_starts = 0;
  std::size_t nearest = 0;
  // The opening stands for its own groups and no others.
  const bool has_opening = trials.size() > 1 && has_slow_opening(subject, sketch);
  for (const Work& segment : census.segments) {
    const Load load(segment, sketch);
    const auto distance = [&](const Yardstick& yardstick) { return load.shape_distance(yardstick.load); };
    nearest = has_opening && passed < static_cast<double>(trials[0].slice.end)
                  ? 0
                  : std::ranges::min_element(yardsticks.begin() + (has_opening ? 1 : 0), yardsticks.end(), {},
                                             distance) -
                        yardsticks.begin();
    const double time = load.total() * yardsticks[nearest].cycles_per_load;
    if (timed.straggler &&
        passed + static_cast<double>(subject.wave) <= static_cast<double>(timed.straggler->slice.first))
      straggler_starts += time;
    passed += segment.groups;
    cycles += time;
    doubt += time * (kLeastDoubt + trials[nearest].doubt + distance(yardsticks[nearest]) / 3);
    yardsticks[nearest].stands_for += segment;
  }

  // The launch ends as the slice that is most like its last groups does.
  const Trial& last = trials[nearest];
  double ending = 0;
  if (last.is_cut) {
    const std::size_t count =
        std::min<std::size_t>(census.last_groups.size(), 2 * subject.wave + subject.groups() % subject.wave);
    std::vector groups(census.last_groups.end() - static_cast<std::ptrdiff_t>(count),
                       census.last_groups.end());
    // Those that are far longer than the rest have a pace of their own, which the straggler shows.
    const double far_longer =
        4 * ratio(std::reduce(groups.begin(), groups.end()), static_cast<double>(count));
    if (timed.straggler)
      std::ranges::replace_if(groups, [&](double each) { return each > far_longer; }, far_longer);
    ending = cycles_to_run_out(groups, last, cores, subject.wave) -
             std::reduce(groups.begin(), groups.end()) / last.rate;
  }
  const double overhead =
      overhead_by(has_opening && trials[0].is_cut == last.is_cut ? trials[0] : last, census, subject.wave);
  cycles += overhead;
  if (const double longer =
          timed.straggler ? outlasting(*timed.straggler, census, last, cycles - straggler_starts) : 0;
      longer > 0)
    ending = std::max(ending, longer);
  cycles += ending;
  doubt += std::abs(ending) / 2 + std::abs(overhead) / 4;
  // A single wave that was cut short may yet have its slowest warps to wait for, or its results to merge.
  constexpr double kUnseenEnd = 8000;
  if (last.is_cut && last.slice.size() <= subject.wave) doubt += kUnseenEnd;

  std::vector<Part> parts;
  for (std::size_t number = 0; number < trials.size(); ++number) {
    const auto& [work, load, pace, stands_for] = yardsticks[number];
    const auto issued = static_cast<double>(trials[number].stats.warp_instructions);
    const double factor = ratio(stands_for.instructions, issued);
    const double memory = ratio(stands_for.sectors, work.sectors * ratio(issued, work.instructions));
    parts.push_back({&trials[number].stats, factor, memory > 0 ? memory : factor});
  }
  scale_counters(parts, std::llround(std::max(cycles, 1.0)), stats);
  return std::min(ratio(doubt, cycles), 1.0);
}

}  // namespace warpsim::sampling
