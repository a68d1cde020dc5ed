// A kernel's printf.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

/// Sources: the generic addresses of the format and of the packed arguments. Result: 0, or in CUDA the
/// number of arguments, or -1 on failure. For kFailedAssertion: those of its text, file and function, and its
/// line.
[[gnu::noinline]] void print(Context& context, const Op& op, Mask lanes);

}  // namespace warpsim::exec::ops
