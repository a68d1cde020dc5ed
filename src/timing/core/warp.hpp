// What a core keeps for a work-group and each of its warps, besides their registers and memory.
#pragma once

#include "exec/work_group.hpp"
#include "timing/core/steps.hpp"
#include "timing/counters.hpp"
#include "timing/launch.hpp"

namespace warpsim::timing {

struct Group;

struct alignas(64) Warp {
  const Step* step = nullptr;  ///< The next to issue.
  Wait wait;                   ///< Before that can issue: the longest of `hold` and its operands'.
  Wait hold;                   ///< What the steps so far impose, such as a branch's latency.
  Wait* scoreboard = nullptr;  ///< When each operand is ready.
  Group* group = nullptr;
  Counters* counters = nullptr;
  Cycle chain = 0;  ///< When the steps issued so far of this operation are done.
  Cycle since = 0;  ///< When it came to the core.

  exec::Warp* state = nullptr;
  std::uint64_t rows_loaded = 0;  ///< Into the host's cache, in this window.
  Cycle memory_passed = 0;        ///< When its last memory instruction leaves the load-store unit.
  std::uint32_t last_miss = 0;
  std::uint8_t subcore = 0;
  std::uint8_t number = 0;  ///< In its sub-core's WarpSets.
};

struct Group {
  exec::WorkGroup state;
  std::vector<Warp> warps;
  std::vector<Wait> scoreboards;
  Stay stay;
  unsigned seat = 0;        ///< Tells it from the core's other groups.
  unsigned open_loads = 0;  ///< It can't leave while a reply would still write to its registers.
};

}  // namespace warpsim::timing
