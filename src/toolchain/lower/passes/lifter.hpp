// In SSA form: moves the few operations that compute a value up to a block that is run before another.
#pragma once

#include <map>

#include "lower/analysis/definitions.hpp"
#include "lower/analysis/flow.hpp"

namespace warpsim::lower {

/// Nothing moves until `finish`, so the definitions stay valid.
class Lifter {
 public:
  Lifter(const Flow& flow, const Definitions& definitions) : flow_(flow), definitions_(definitions) {}

  /// Makes a value that is known in `from` known in `to`, which is in the same loop. Returns the last block
  /// of that loop which comes before both, or kNone if that is too far or takes too many operations.
  BlockId lift(Pair value, BlockId from, BlockId to);
  void finish(Function& function);

 private:
  BlockId last_before(BlockId a, BlockId b) const;
  /// Adds the operations that have to move, each after those that it reads.
  bool gather(Value value, BlockId place, unsigned depth, std::vector<const Inst*>& moving) const;

  struct Move {
    const Inst* inst;
    BlockId place;
  };

  const Flow& flow_;
  const Definitions& definitions_;
  std::vector<Move> moves_;
  std::map<Reg, BlockId> places_;  ///< By an operation's first result, where its latest move leads.
};

}  // namespace warpsim::lower
