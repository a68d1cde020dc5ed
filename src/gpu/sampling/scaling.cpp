#include "sampling/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/counters.hpp"

namespace warpsim::sampling {
namespace {

using stats::Count;
using stats::LaunchStats;

Count times(Count count, double factor) { return std::llround(static_cast<double>(count) * factor); }

double instructions_of(const Part& part) {
  return static_cast<double>(part.timed->warp_instructions) * part.instructions;
}

bool is_of_memory(std::string_view counter) {
  return std::ranges::any_of(std::array{"l1.", "l2.", "dram.", "network."},
                             [&](const char* part) { return counter.starts_with(part); });
}

/// Rates and means don't grow with the work.
bool is_a_sum(const stats::CounterInfo& info) {
  return info.unit != "0 to 1" && !info.name.starts_with("loads.latency") && info.name != "dram.queue_time";
}

void add_counters(const Part& part, double share, double stretch, stats::Counters& counters) {
  const std::vector<stats::CounterInfo>& infos = stats::counter_infos();
  for (std::size_t place = 0; place < counters.size(); ++place) {
    const auto& [name, value] = part.timed->counters[place];
    const double factor = name.starts_with("occupancy.") ? part.instructions * stretch
                          : is_of_memory(name)           ? part.memory
                                                         : part.instructions;
    counters[place].second.value += is_a_sum(infos[place]) ? std::round(value * factor) : value * share;
  }
}

void add_profile(const Part& part, double stretch, stats::Profile& profile) {
  for (const auto rows : {&stats::Profile::lines, &stats::Profile::sites}) {
    for (const auto& [place, from] : *part.timed->profile.*rows) {
      stats::LineProfile& row = (profile.*rows)[place];
      for (const auto& [name, count] : stats::line_counts)
        row.*count += times(from.*count, part.instructions);
      for (const auto& [reason, slots] : from.stalls)
        stats::add(row.stalls, reason, times(slots, part.instructions * stretch));
    }
  }
}

/// The slots of a cycle, from the stalls and instructions of work that was timed.
Count slots_of(const LaunchStats& timed) {
  Count slots = timed.warp_instructions;
  for (const auto& [reason, count] : timed.stalls) slots += count;
  return slots / std::max<Count>(*timed.cycles, 1);
}

/// Stalls fill the slots in which nothing issued, exactly.
void fit_stalls(Count slots, stats::Breakdown& stalls) {
  double sum = 0;
  for (const auto& [reason, count] : stalls) sum += static_cast<double>(count);
  Count left = slots;
  for (auto& [reason, count] : stalls) {
    count = std::min(left, times(count, stats::ratio(static_cast<double>(slots), sum)));
    left -= count;
  }
  std::ranges::max_element(stalls, {}, &stats::Breakdown::value_type::second)->second += left;
}

}  // namespace

void scale_counters(std::span<const Part> parts, Count cycles, LaunchStats& stats) {
  const LaunchStats& model = *parts[0].timed;
  const Count slots = slots_of(model);
  stats.cycles = cycles = std::max(cycles, divide_up(stats.warp_instructions, std::max<Count>(slots, 1)));
  stats.ipc = stats::ratio(static_cast<double>(stats.warp_instructions), static_cast<double>(cycles));
  double instructions = 0, scaled_cycles = 0;
  for (const Part& part : parts) {
    instructions += instructions_of(part);
    scaled_cycles += static_cast<double>(*part.timed->cycles) * part.instructions;
  }
  // A slice spends more of its time starting and ending than its launch does.
  const double stretch = stats::ratio(static_cast<double>(cycles), scaled_cycles);

  stats.counters = model.counters;
  for (auto& [name, value] : stats.counters) value = 0;
  stats.utilisation = model.utilisation;
  for (auto& [unit, share] : stats.utilisation) share = 0;
  stats.stalls.clear();
  if (model.profile) stats.profile = stats::Profile{.of_ptx = model.profile->of_ptx};
  for (const Part& part : parts) {
    const LaunchStats& timed = *part.timed;
    for (const auto field : {&LaunchStats::fp32_operations, &LaunchStats::fp64_operations})
      stats.*field = (stats.*field).value_or(0) + times(*(timed.*field), part.instructions);
    for (const auto field :
         {&LaunchStats::l1_load_sectors, &LaunchStats::l1_load_hits, &LaunchStats::l1_load_merges,
          &LaunchStats::l2_sectors, &LaunchStats::dram_read_bytes, &LaunchStats::dram_write_bytes})
      stats.*field = (stats.*field).value_or(0) + times(*(timed.*field), part.memory);
    for (const auto& [reason, count] : timed.stalls)
      stats::add(stats.stalls, reason, times(count, part.instructions));
    const double time =
        stats::ratio(static_cast<double>(*timed.cycles) * part.instructions, static_cast<double>(cycles));
    for (std::size_t unit = 0; unit < stats.utilisation.size(); ++unit) {
      double& share = stats.utilisation[unit].second;
      share = std::min(share + timed.utilisation[unit].second * time, 1.0);
    }
    add_counters(part, stats::ratio(instructions_of(part), instructions), stretch, stats.counters);
    if (timed.profile && stats.profile) add_profile(part, stretch, *stats.profile);
  }
  fit_stalls(slots * cycles - stats.warp_instructions, stats.stalls);
}

void add_waiting(Count cycles, LaunchStats& stats) {
  stats::add(stats.stalls, "no_warps", cycles * slots_of(stats));
  const double busy = static_cast<double>(*stats.cycles) / static_cast<double>(*stats.cycles + cycles);
  *stats.cycles += cycles;
  *stats.ipc *= busy;
  for (auto& [unit, share] : stats.utilisation) share *= busy;
}

}  // namespace warpsim::sampling
