// Applies a function of one lane to a warp. What is the same in all lanes, or has a pattern, stays scalar.
#pragma once

#include "codegen/builder.hpp"

namespace warpsim::codegen {

/// The result's two words, or a comparison's mask. `op` gives the signs of the sources. Without a builder,
/// they have only shapes.
Values widen(const llvm::Function& lane, const Op& op, llvm::ArrayRef<Value> sources, Shapes& shapes,
             Builder* builder);

}  // namespace warpsim::codegen
