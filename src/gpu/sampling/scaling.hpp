// Makes a launch's counters from those of work that was timed.
#pragma once

#include <span>

#include "stats/launch_stats.hpp"

namespace warpsim::sampling {

/// Timed work that stands for a part of a launch.
struct Part {
  const stats::LaunchStats* timed;
  double instructions, memory;  ///< How many times its instructions that part has, and its use of memory.
};

/// Fills in all that only the timing model knows, but the times in nanoseconds and the activity over time.
/// `stats` has its instructions. There is a part.
void scale_counters(std::span<const Part> parts, stats::Count cycles, stats::LaunchStats& stats);

/// The launch waited so long for others before its first group.
void add_waiting(stats::Count cycles, stats::LaunchStats& stats);

}  // namespace warpsim::sampling
