// PTX to the passes' form, instruction by instruction.
#pragma once

#include "lower/ir.hpp"
#include "lower/lower.hpp"
#include "lower/variables.hpp"

namespace warpsim::lower {

/// Every call is inlined, and every guard becomes a branch.
Function translate(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables,
                   const Options& options);

}  // namespace warpsim::lower
