#include "sampling/trial.hpp"

#include <cmath>

#include "sampling/journal.hpp"
#include "timing/report.hpp"

namespace warpsim::sampling {
namespace {

using stats::ratio;

/// A group that stays for less than this many cycles is timed to its end, since starting and ending are then
/// much of its time.
constexpr double kLongStay = 12'000;

/// How far a trial had come at some time.
struct Mark {
  double cycles = 0, instructions = 0;
  double started = 0, ended = 0;
  double atomics = 0;
  Mix mix;
};
using Marks = std::span<const Mark>;

Mark mark_of(const timing::TimedLaunch& launch, const Subject& subject, timing::Cycle now) {
  Mark mark{static_cast<double>(now - launch.begin), static_cast<double>(launch.record.warp_instructions()),
            static_cast<double>(launch.groups_started), static_cast<double>(launch.groups_ended)};
  std::vector<timing::Visits> visits(launch.steps.stretches);
  for (const auto& core : launch.record.cores) {
    for (std::size_t stretch = 0; core && stretch < visits.size(); ++stretch) {
      visits[stretch].warps += core->stretches[stretch].warps;
      visits[stretch].lanes += core->stretches[stretch].lanes;
    }
  }
  for (std::size_t pc = 0; pc < subject.weights.size(); ++pc) {
    const std::uint32_t stretch = launch.steps.ops[pc].stretch;
    mark.mix.add(stretch, subject.weights[pc], static_cast<double>(visits[stretch].warps),
                 static_cast<double>(visits[stretch].lanes));
    const exec::Op& op = subject.grid.program().ops[pc];
    if (op.opcode == exec::Opcode::atomic && op.qualifiers.space != exec::Space::shared)
      mark.atomics += static_cast<double>(visits[stretch].warps);
  }
  return mark;
}

/// The slope of the line through them. Groups that start together keep in step for long, so the rate between
/// any two marks swings.
double rate_over(Marks marks) {
  double weights = 0, x = 0, y = 0, xx = 0, xy = 0;
  for (std::size_t place = 0; place < marks.size(); ++place) {
    const double weight =
        marks[std::min(place + 1, marks.size() - 1)].cycles - marks[place - (place > 0)].cycles;
    const double cycles = marks[place].cycles - marks[0].cycles;
    weights += weight;
    x += weight * cycles;
    y += weight * marks[place].instructions;
    xx += weight * cycles * cycles;
    xy += weight * cycles * marks[place].instructions;
  }
  return ratio(weights * xy - x * y, weights * xx - x * x);
}

/// By how much the rates of its two halves differ from its own.
double unsteadiness(Marks marks) {
  const double middle = (marks.front().cycles + marks.back().cycles) / 2;
  const std::size_t half = std::ranges::lower_bound(marks, middle, {}, &Mark::cycles) - marks.begin();
  return ratio(std::abs(rate_over(marks.first(half + 1)) - rate_over(marks.subspan(half))),
               2 * rate_over(marks));
}

/// The marks of the last part of the time so far.
Marks lately(Marks marks, double share) {
  const auto first = std::ranges::lower_bound(marks, (1 - share) * marks.back().cycles, {}, &Mark::cycles);
  return {first, marks.end()};
}

class Timer {
 public:
  Timer(const Bench& bench, const Subject& subject, const Sketch& sketch, Slice slice, double least_cost)
      : bench_(bench),
        subject_(subject),
        sketch_(sketch),
        launch_(subject.grid, subject.steps, bench.config,
                {.profile = bench.profiles, .residencies = slice.size() < subject.groups()}),
        least_instructions_(least_cost * ratio(sketch.work.instructions, sketch.work.cost())) {
    launch_.first_group = slice.first;
    launch_.group_count = slice.size();
    const std::size_t spots = sketch.spots.size();
    for (std::size_t spot = slice.first * spots / subject.groups();
         spot * subject.groups() < slice.end * spots; ++spot) {
      nearby_.work += sketch.spots[spot].work;
      nearby_.mix += sketch.spots[spot].mix;
    }
  }

  Trial run() {
    const Journal journal(subject_.grid);
    timing::Model& model = bench_.model;
    model.settle();
    if (!bench_.is_exact) model.memory().exchange_evictions(is_alone() ? 0 : subject_.evictions);
    model.submit(launch_, model.now());
    for (unsigned windows = 1; model.run_window().empty(); ++windows) {
      if (launch_.abandoned) continue;
      const auto instructions = static_cast<double>(launch_.record.warp_instructions());
      const auto cycles = static_cast<double>(model.now() - launch_.begin);
      if (instructions > marks_.back().instructions * kMarkGrowth ||
          cycles > marks_.back().cycles * kMarkGrowth) {
        marks_.push_back(mark_of(launch_, subject_, model.now()));
        if (has_shown_its_pace()) model.abandon(launch_);
      }
      if (windows % 8 == 0 && must_stop()) model.abandon(launch_);
    }
    return conclude();
  }

 private:
  static constexpr double kSteadyShare = 0.6, kMarkGrowth = 1.02;

  bool is_alone() const {
    return launch_.group_count == subject_.cluster() && launch_.group_count < subject_.groups();
  }

  /// From the whole launch's, or from that of the groups around the slice.
  double mix_distance(Marks marks) const {
    const Mix mix = marks.back().mix - marks.front().mix;
    return std::min(mix.distance(sketch_.mix), mix.distance(nearby_.mix));
  }

  /// Atomics that queue in L2 may take most of the time, though they are little of the mix. This is how far
  /// those have kept up with the instructions, from 0 to 1.
  double atomics_kept_up(const Mark& mark) const {
    constexpr double kWorthSeeing = 0.02;
    if (sketch_.queued_atomics < kWorthSeeing * Load(sketch_.work, sketch_).total()) return 1;
    return std::min(ratio(mark.atomics * sketch_.work.instructions, sketch_.atomics * mark.instructions),
                    1.0);
  }

  /// Whether groups of the second wave have been replaced.
  bool has_turned_over() const { return launch_.groups_started > 2 * subject_.wave + subject_.wave / 8; }

  /// Whether long groups have turned over, or have run steadily for a while through the parts of the program
  /// that whole ones do.
  bool has_shown_its_pace() const {
    const Mark& now = marks_.back();
    if (now.instructions < least_instructions_ || now.cycles < kLongStay / 2) return false;
    const Marks steady = lately(marks_, kSteadyShare);
    const double each = ratio(nearby_.work.instructions, nearby_.work.groups), rate = rate_over(steady);
    const double residents = now.started - now.ended, error = Effort(bench_.config.sampling.error).error;
    const bool is_full = residents >= 0.9 * static_cast<double>(std::min(launch_.group_count, subject_.wave));
    if (!is_full || residents * each < kLongStay * rate) return false;
    if (has_turned_over() && launch_.group_count < subject_.groups() && error >= Effort::kUsualError)
      return true;
    return now.instructions <= 0.7 * each * static_cast<double>(launch_.group_count) && steady.size() >= 8 &&
           unsteadiness(steady) <= error / 2 && mix_distance(steady) <= 2 * error &&
           atomics_kept_up(now) >= 0.8 && std::abs(now.instructions / now.cycles - rate) <= 4 * error * rate;
  }

  /// The launch itself will say so if it never ends.
  bool must_stop() {
    const exec::Progress now{launch_.record.warp_instructions(), bench_.model.now() - launch_.begin};
    if (static_cast<double>(now.warp_instructions) > 4 * sketch_.whole(subject_.groups()).instructions + 2e7)
      return true;
    exec::Findings unused;
    return !bench_.goes_on() ||
           (watchdog_.is_due(now) &&
            watchdog_.inspect(now, bench_.model.groups_of(launch_), bench_.model.hangs_on(launch_), unused));
  }

  /// The rate from a group's start to that of the one which takes its place, a wave later, for these groups.
  /// It holds whether the groups keep in step or not.
  double turnover_rate(std::uint64_t first, std::uint64_t end) const {
    const auto at_start = [&](std::uint64_t group) {
      return std::ranges::upper_bound(marks_.begin(), marks_.end() - 1, static_cast<double>(group), {},
                                      &Mark::started);
    };
    double instructions = 0, cycles = 0;
    for (std::uint64_t group = first; group < end; ++group) {
      const auto from = at_start(group), to = at_start(group + subject_.wave);
      instructions += to->instructions - from->instructions;
      cycles += to->cycles - from->cycles;
    }
    return ratio(instructions, cycles);
  }

  /// The first waves count only if they must, since they start all at once, with nothing else under way.
  void measure_turnover(Trial& trial) const {
    const std::uint64_t wave = subject_.wave;
    if (launch_.groups_started <= wave) return;
    const std::uint64_t end = launch_.groups_started - wave,
                        first = has_turned_over() ? std::max(wave, end / 3) : 0;
    trial.rate = turnover_rate(first, end);
    const double unsteady =
        ratio(std::abs(turnover_rate(first, (first + end + 1) / 2) - trial.rate), trial.rate);
    trial.doubt = first == 0 ? 0.05 : unsteady + (end - first < wave ? 0.015 : 0);
  }

  /// How long a few groups outlasted all the rest by more than a usual stay. In the launch they need not come
  /// last.
  double straggling() const {
    std::vector<timing::Cycle> ends, stays;
    for (const timing::Residency& stay : launch_.record.residencies) {
      ends.push_back(stay.time);
      stays.push_back(stay.time - stay.start);
    }
    if (ends.size() <= subject_.wave) return 0;
    std::ranges::sort(ends, std::greater());
    std::ranges::sort(stays);
    const timing::Cycle usual_end =
        ends[std::max<std::size_t>(subject_.wave / 32, 1)] + stays[stays.size() / 2];
    return static_cast<double>(ends[0] - std::min(ends[0], usual_end));
  }

  /// If the groups took long to stop, their instructions had run ahead of their work.
  void count_backlog(Trial& trial, const Mark& cut) const {
    const auto cycles = static_cast<double>(launch_.cycles());
    const double rate = static_cast<double>(trial.stats.warp_instructions) / cycles;
    if (cycles - cut.cycles < std::max(cut.cycles / 4, kLongStay) || rate >= trial.rate) return;
    trial.doubt += (trial.rate - rate) / rate;
    // Atomics set the pace from the first one on, and those of the groups that were stopped never came.
    const auto first_atomic = std::ranges::upper_bound(marks_, 0.0, {}, &Mark::atomics);
    const double kept_up = std::max(atomics_kept_up(mark_of(launch_, subject_, launch_.end)), 0.5);
    trial.overhead = kept_up < 1 && first_atomic != marks_.end() ? first_atomic->cycles : 0;
    trial.rate = rate * kept_up * cycles / (cycles - trial.overhead);
  }

  Trial conclude() {
    Trial trial{.slice = {launch_.first_group, launch_.first_group + launch_.groups_started},
                .is_cut = launch_.abandoned,
                .wait = static_cast<double>(launch_.first_start - launch_.begin)};
    const exec::Findings findings = timing::findings_of(launch_);
    trial.stats.warp_instructions = findings.warp_instructions;
    trial.stats.thread_instructions = findings.thread_instructions;
    timing::report(launch_, bench_.config, trial.stats);
    const Mark end = trial.is_cut ? marks_.back() : mark_of(launch_, subject_, launch_.end);
    trial.residents = std::max<double>(std::min(launch_.groups_started, subject_.wave), 1);
    if (!trial.is_cut || has_turned_over()) {
      measure_turnover(trial);
    } else if (const Marks steady = lately(marks_, kSteadyShare); steady.size() > 1) {
      trial.rate = rate_over(steady);
      trial.doubt = unsteadiness(steady) + mix_distance(steady) / 2;
      // Groups that come later are out of step, and may find in L1 what these had to wait for.
      const double slots = end.cycles * bench_.config.core.count * bench_.config.core.subcores;
      const auto waiting = static_cast<double>(stats::figure(trial.stats.stalls, "global_memory"));
      const double merged = ratio(static_cast<double>(*trial.stats.l1_load_merges),
                                  static_cast<double>(*trial.stats.l1_load_sectors));
      if (4 * end.ended < trial.residents) trial.doubt += 0.02 + 0.2 * ratio(waiting, slots) + 0.15 * merged;
    }
    if (trial.rate <= 0) {
      trial.rate = std::max(end.instructions, 1.0) / std::max(end.cycles, 1.0);
      trial.doubt = 0.2;
    }
    trial.overhead = end.cycles - end.instructions / trial.rate - (trial.is_cut ? 0 : straggling());
    if (trial.is_cut) count_backlog(trial, end);
    return trial;
  }

  const Bench& bench_;
  const Subject& subject_;
  const Sketch& sketch_;
  timing::TimedLaunch launch_;
  double least_instructions_;
  Spot nearby_;
  exec::Watchdog watchdog_ = subject_.watchdog;
  std::vector<Mark> marks_{1};
};

}  // namespace

Trial time_alone(const Bench& bench, const Subject& subject, const Sketch& sketch, std::uint64_t group) {
  return Timer(bench, subject, sketch, {group, group + subject.cluster()}, Effort::kSmallCost / 4).run();
}

Trial time_slice(const Bench& bench, const Subject& subject, const Sketch& sketch, Slice slice,
                 bool finishes) {
  const Effort effort(bench.config.sampling.error);
  const Work launch = sketch.whole(subject.groups());
  const double least_cost = finishes ? 2 * launch.cost() : effort.least_cost(launch);
  Trial trial = Timer(bench, subject, sketch, slice, least_cost).run();
  if (!trial.is_cut && slice.size() == subject.groups()) return trial;
  const Trial lone = time_alone(bench, subject, sketch, slice.first);
  trial.lone_rate =
      std::max(lone.rate / static_cast<double>(subject.cluster()), trial.rate / trial.residents);
  return trial;
}

}  // namespace warpsim::sampling
