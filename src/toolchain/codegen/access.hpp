// Loads and stores. Whatever is out of the ordinary, or out of bounds, goes to the handler.
#pragma once

#include "codegen/operations.hpp"

namespace warpsim::codegen {

/// Returns the words that a load gives, in the forms for `results`.
Codes emit_access(Subject& subject, u32 pc, llvm::ArrayRef<Value> sources, llvm::ArrayRef<Shape> results,
                  Registers& registers);

}  // namespace warpsim::codegen
