// What one core records of one launch.
#pragma once

#include <vector>

#include "exec/findings.hpp"
#include "stats/profile.hpp"
#include "timing/core/pipes.hpp"
#include "timing/core/wait.hpp"
#include "timing/latencies.hpp"
#include "timing/tally.hpp"

namespace warpsim::timing {

/// For one row of the profile. Its size makes one quick to find.
struct alignas(256) LineCounters {
  std::array<std::uint64_t, kStallNames.size()> stalls{};
  stats::LineProfile counts;  ///< But for its stalls.

  LineCounters& operator+=(const LineCounters& more) {
    for (std::size_t reason = 0; reason < stalls.size(); ++reason) stalls[reason] += more.stalls[reason];
    for (const auto& [name, count] : stats::line_counts) counts.*count += more.counts.*count;
    return *this;
  }
};

/// How often a stretch of the program ran.
struct Visits {
  std::uint64_t warps = 0, lanes = 0;
};

struct CoreCounters {
  exec::Findings findings;
  ByPipe<std::uint64_t> busy;
  Tally* tally = nullptr;  ///< The core's, for this launch.
  std::vector<LineCounters> lines;
  std::vector<Visits> stretches;
  std::vector<Cycle> constants_ready;  ///< For each of `Steps::constant_misses`, once a warp has met it.
  unsigned groups = 0;                 ///< That the core has now,
  Cycle active_since = 0;              ///< and since when it has had any.
  Latencies load_latencies;

  void stall(Blame blame, Cycle slots) {
    lines[blame.line].stalls[static_cast<unsigned>(blame.reason)] += slots;
  }
};

}  // namespace warpsim::timing
