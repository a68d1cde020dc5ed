// The order of a program's blocks, which is also the order in which a warp's paths run: see exec/paths.hpp.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

/// That of `lay_out_blocks`, but for blocks that lanes run without waiting for the others. Those come first.
std::vector<BlockId> running_order(const Function& function);

}  // namespace warpsim::lower
