// What a core keeps for a work-group and each of its warps, besides their registers and memory.
#pragma once

#include "exec/work_group.hpp"
#include "timing/core/steps.hpp"
#include "timing/core/trail.hpp"
#include "timing/launch.hpp"

namespace warpsim::timing {

struct ResidentGroup;

struct alignas(kHostLineBytes) ResidentWarp {
  const Step* step = nullptr;  ///< The next to issue.
  Wait wait;                   ///< Before that can issue: the longest of `hold` and its operands'.
  Wait hold;                   ///< What the steps so far impose, such as a branch's latency.
  Wait* scoreboard = nullptr;  ///< When each operand is ready.
  ResidentGroup* group = nullptr;
  CoreCounters* counters = nullptr;
  Cycle chain = 0;  ///< When the steps issued so far of this operation are done.
  Cycle since = 0;  ///< When it came to the core.

  const TimedLaunch* launch = nullptr;
  exec::Warp* state = nullptr;
  Trail* trail = nullptr;
  Cycle results_due = 0;             ///< Until then, an access has yet to write its results.
  std::uint64_t rows_preloaded = 0;  ///< Which rows have been,
  Cycle rows_window = 0;             ///< in the window that ends then.
  Cycle memory_passed = 0;           ///< When its last memory instruction leaves the load-store unit.
  std::uint32_t last_miss = 0;
  std::uint8_t slot = 0;  ///< In its core.
  std::uint8_t subcore = 0;
  std::uint8_t number = 0;    ///< In its sub-core's WarpSets.
  bool has_finished = false;  ///< As its paths say, without loading them.

  /// Of its next step.
  std::uint32_t pc() const { return launch->steps.first_pc + (step - launch->steps.steps.data()); }

  void set_results(const Step& of, Cycle ready) const {
    for (const Operand result : of.results) scoreboard[result] = Wait(ready, of.blame);
  }
  Wait operands_ready(const Step& of) const {
    const auto need = [&](unsigned place) { return scoreboard[of.needs[place]]; };
    const Wait guard = scoreboard[of.guard].delayed(of.guard_latency);
    return longest(longest(longest(need(0), need(1)), longest(need(2), need(3))), guard);
  }

  void preload_rows(std::uint64_t rows, Cycle window_end) {
    if (std::exchange(rows_window, window_end) != window_end) rows_preloaded = 0;
    for (std::uint64_t left = rows & ~rows_preloaded; left != 0; left &= left - 1)
      preload(state->registers + std::countr_zero(left));
    rows_preloaded |= rows;
  }
};

struct ResidentGroup {
  explicit ResidentGroup(std::pmr::memory_resource* memory)
      : state(memory), warps(memory), scoreboards(memory), trails(memory) {}

  exec::WorkGroup state;
  std::pmr::vector<ResidentWarp> warps;
  std::pmr::vector<Wait> scoreboards;
  std::pmr::vector<Trail> trails;
  Residency residency;
  Cycle results_due = 0;  ///< The latest of its warps'. Until then, no other group may have their registers.
  unsigned seat = 0;      ///< Tells it from the core's other groups.
  unsigned open_loads = 0;  ///< It can't leave while a reply would still write to its registers.
};

inline WarpInfo describe(const ResidentWarp& warp) {
  const Residency& residency = warp.group->residency;
  const DecodedOp& op = warp.launch->steps.ops[warp.step->pc];
  return {.core = residency.core,
          .slot = warp.slot,
          .subcore = warp.subcore,
          .launch = warp.launch->number,
          .group = residency.group,
          .index = warp.state->index,
          .since = warp.since,
          .pc = warp.pc(),
          .instruction = warp.step->kind,
          .is_global_access = warp.step->action == Step::Action::access && op.memory.is_global,
          .lanes = warp.state->paths.active()};
}

}  // namespace warpsim::timing
