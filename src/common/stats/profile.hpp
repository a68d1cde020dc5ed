// Where in its source, and when, a launch spent its cycles.
#pragma once

#include <map>

#include "stats/breakdown.hpp"

namespace warpsim::stats {

/// The sums over all instructions of one line. An access is one warp's load, store or atomic.
struct LineProfile {
  Count warp_instructions = 0;
  Count thread_instructions = 0;
  Count divergent_branches = 0;  ///< Branches at which a warp's work-items went different ways.
  Count global_accesses = 0;
  Count global_sectors = 0;
  Count global_ideal_sectors = 0;  ///< The fewest that could have held the bytes accessed.
  Count local_accesses = 0;
  Count local_passes = 0;                                         ///< Over the banks.
  Count local_ideal_passes = 0;                                   ///< Without conflicts.
  Count global_atomics = 0, local_atomics = 0;                    ///< In lanes,
  Count global_atomic_conflicts = 0, local_atomic_conflicts = 0;  ///< and those on a lower lane's address.
  Breakdown stalls;  ///< Issue slots, charged to the instruction that was waited for.

  LineProfile& operator+=(const LineProfile& more);
};

/// What the whole GPU did in one interval of time.
struct Activity {
  Count warp_instructions = 0;
  Count warp_cycles = 0;  ///< Resident warps, summed over the interval's cycles.
  Count l2_sectors = 0;
  Count dram_bytes = 0;
};

/// Each count with its name in the statistics, for code that treats them all alike.
inline constexpr std::pair<const char*, Count LineProfile::*> line_counts[] = {
    {"warp_instructions", &LineProfile::warp_instructions},
    {"thread_instructions", &LineProfile::thread_instructions},
    {"divergent_branches", &LineProfile::divergent_branches},
    {"global_accesses", &LineProfile::global_accesses},
    {"global_sectors", &LineProfile::global_sectors},
    {"global_ideal_sectors", &LineProfile::global_ideal_sectors},
    {"local_accesses", &LineProfile::local_accesses},
    {"local_passes", &LineProfile::local_passes},
    {"local_ideal_passes", &LineProfile::local_ideal_passes},
    {"global_atomics", &LineProfile::global_atomics},
    {"global_atomic_conflicts", &LineProfile::global_atomic_conflicts},
    {"local_atomics", &LineProfile::local_atomics},
    {"local_atomic_conflicts", &LineProfile::local_atomic_conflicts},
};
inline constexpr std::pair<const char*, Count Activity::*> activity_counts[] = {
    {"warp_instructions", &Activity::warp_instructions},
    {"warp_cycles", &Activity::warp_cycles},
    {"l2_sectors", &Activity::l2_sectors},
    {"dram_bytes", &Activity::dram_bytes},
};

struct Profile {
  /// Whether `lines` counts lines of PTX, because the kernel has no lines of source.
  bool of_ptx = false;
  /// By the line of the kernel's own file, from 1. Code from another file counts for the line that called it.
  /// Line 0 takes what belongs to no line.
  std::map<unsigned, LineProfile> lines;
  /// The same by Code::sites. Empty if that says no more, because nothing was inlined or included.
  std::map<unsigned, LineProfile> sites;

  Count interval = 1;              ///< In cycles. Any will do: it is coarsened before it is written.
  std::vector<Activity> activity;  ///< From the launch's first cycle. The last interval may be partial.

  /// Doubles the interval until no more than this many are left.
  void coarsen(std::size_t max_intervals);
};

}  // namespace warpsim::stats
