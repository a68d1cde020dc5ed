#include "sampling/tail.hpp"

#include <cmath>
#include <queue>

namespace warpsim::sampling {
namespace {

/// The cycles that each of a group's instructions takes: a soft maximum of three limits.
struct Pace {
  double alone = 0, for_each_on_core = 0, for_each_on_gpu = 0;
  double busy_for_each = 0;  ///< In the core's busiest unit, which no number of groups can outrun.

  double with(double on_core, double on_gpu) const {
    const auto fourth = [](double x) { return x * x * x * x; };
    const double sum = fourth(alone) + fourth(on_core * for_each_on_core) + fourth(on_gpu * for_each_on_gpu);
    return std::max(std::sqrt(std::sqrt(sum)), on_core * busy_for_each);
  }
};

Pace pace_of(const Trial& trial, double cores) {
  double in_cores = 1e-6, in_memory = 0;
  for (const auto& [unit, share] : trial.stats.utilisation) {
    double& busiest = unit == "crossbar" || unit == "l2" || unit == "dram" ? in_memory : in_cores;
    if (unit != "dispatch") busiest = std::max(busiest, share);
  }
  const double all = trial.residents, fewer = std::floor(all / cores), fuller_cores = all - fewer * cores;
  const auto pace = [&](double slowness) {
    return Pace{1 / trial.lone_rate, slowness * in_cores * cores, slowness * in_memory};
  };
  // The slowness that gives the trial's rate with the trial's groups.
  double low = 0, high = 1e7 / trial.rate;
  for (unsigned halving = 0; halving < 64; ++halving) {
    const Pace tried = pace((low + high) / 2);
    const double rate = fuller_cores * (fewer + 1) / tried.with(fewer + 1, all) +
                        (cores - fuller_cores) * fewer / tried.with(fewer, all);
    (rate > trial.rate ? low : high) = (low + high) / 2;
  }
  Pace found = pace(low);
  const auto& stats = trial.stats;
  found.busy_for_each = stats::ratio(in_cores * cores * static_cast<double>(stats.cycles.value_or(0)),
                                     static_cast<double>(stats.warp_instructions));
  return found;
}

struct FluidCore {
  double done = 0;  ///< The instructions that a group would have run, had it been here from the start.
  std::priority_queue<double, std::vector<double>, std::greater<>> ends;
};

}  // namespace

double cycles_to_run_out(std::span<const double> groups, const Trial& trial, unsigned core_count,
                         std::uint64_t wave) {
  const Pace pace = pace_of(trial, core_count);
  std::vector<FluidCore> cores(core_count);
  std::vector<double> paces(core_count);
  std::size_t next = 0, under_way = 0;
  double cycles = 0;
  for (;;) {
    for (; next < groups.size() && under_way < wave; ++under_way) {
      FluidCore& emptiest =
          *std::ranges::min_element(cores, {}, [](const auto& core) { return core.ends.size(); });
      emptiest.ends.push(emptiest.done + groups[next++]);
    }
    if (under_way == 0) return cycles;
    double step = INFINITY;
    for (unsigned number = 0; number < core_count; ++number) {
      const FluidCore& core = cores[number];
      paces[number] = pace.with(static_cast<double>(core.ends.size()), static_cast<double>(under_way));
      if (!core.ends.empty()) step = std::min(step, (core.ends.top() - core.done) * paces[number]);
    }
    cycles += step;
    for (unsigned number = 0; number < core_count; ++number) {
      FluidCore& core = cores[number];
      core.done += step / paces[number];
      for (; !core.ends.empty() && core.ends.top() <= core.done + 0.5; --under_way) core.ends.pop();
    }
  }
}

}  // namespace warpsim::sampling
