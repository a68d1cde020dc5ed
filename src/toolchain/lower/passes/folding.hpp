// Computes an operation whose sources are all known.
#pragma once

#include "lower/passes/identities.hpp"

namespace warpsim::lower {

bool is_foldable(const Inst& inst);
/// Runs the operation's own handler, so that folding can't disagree with execution.
ResultValues evaluate(const Inst& inst, const Function& function);

}  // namespace warpsim::lower
