// Which of a block's operations must wait for which, and for about how long.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

struct Dependences {
  struct Edge {
    u32 successor;
    u32 delay;
  };
  std::vector<Edge> successors;
  u32 predecessors = 0;
  u32 chain = 0;  ///< Cycles from this operation's start to the end of the longest chain that it begins.
  bool feeds_slow_load = false;  ///< It is a slow load, or one waits for its result.
  bool follows_load = false;     ///< It waits for the result of a slow load.
};

/// With `frees_exchanges`, once one has brought the warp together, later ones pass each other and accesses.
/// A branch after the code waits for `condition`.
std::vector<Dependences> find_dependences(const std::vector<Inst>& code, bool frees_exchanges = false,
                                          Value condition = kTrue);

}  // namespace warpsim::lower
