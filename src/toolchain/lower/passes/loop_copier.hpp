// Replaces a counted loop with copies of its body, once `replace_phis` has run. The old blocks are left
// unreachable.
#pragma once

#include "lower/analysis/counted_loops.hpp"

namespace warpsim::lower {

class LoopCopier {
 public:
  static constexpr u64 kRunTimeCopies = 4;

  LoopCopier(Function& function, const CountedLoop& loop);

  /// A loop of this many copies, then a copy for each trip that is left over.
  void unroll_known_trips(u64 copies);
  /// A loop of four copies, then two copies if there are trips for them, then the loop as it was. The
  /// lanes meet again after each.
  void unroll_at_run_time();

 private:
  /// These append to the open block, which has no successor yet.
  void append(const Inst& inst);
  Pair compute(Opcode narrow, Opcode wide, std::initializer_list<Pair> operands, u32 control = 0);
  Value compare(Pair a, u32 relations, Pair b);
  Pair limit_for(u64 trips);
  Value has_trips_below(Pair limit);
  Value is_within_bound();
  void add_iterations(u64 count);

  /// These close the open block, and open another.
  BlockId open_block();
  void branch_if(Value condition, BlockId to);
  void join(BlockId at);

  Function& function_;
  const CountedLoop& loop_;
  std::vector<Block> body_;       ///< Beside the loop's blocks. Successors are places in this list.
  std::vector<Inst> departures_;  ///< The copies on the way back to the header.
  Pair counter_;                  ///< At the start of the next iteration.
  Value goes_on_;
  BlockId exit_;
  Origin origin_;
  BlockId open_;
};

}  // namespace warpsim::lower
