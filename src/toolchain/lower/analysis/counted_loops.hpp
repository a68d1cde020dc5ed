// In SSA form: the innermost loops whose trips a counter decides.
#pragma once

#include <optional>

#include "lower/ir.hpp"

namespace warpsim::lower {

/// do { ...; counter += step; } while (counter RELATION bound), with no other way out.
struct CountedLoop {
  BlockId header = 0, latch = 0;
  std::vector<BlockId> blocks;
  std::vector<BlockId> conditional_blocks;  ///< Those that an iteration may skip.
  unsigned back_side = 0;                   ///< Which of the latch's successors is the header.
  Inst test;                                ///< Computes the latch's condition.

  bool is_wide = false;
  bool is_signed = false;
  bool is_bound_moved = false;        ///< By a step, since the test reads the counter from before its own.
  std::array<u32, 2> counter_phis{};  ///< The places of the counter's words among the header's phis.
  std::optional<u64> start;           ///< If it is a literal.
  i64 step = 0;
  u32 relations = 0;
  Pair bound;
  std::optional<u64> trips;  ///< If they are known before the launch.

  bool stops_on_equality() const { return relations == (exec::kLess | exec::kGreater); }
};

std::vector<CountedLoop> find_counted_loops(Function& function);

}  // namespace warpsim::lower
