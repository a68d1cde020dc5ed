// From LLVM's instructions to bytes that run at any address.
#pragma once

#include <llvm/IR/Module.h>

#include "native/description.hpp"

namespace warpsim::codegen {

/// Adds a function of the type native::Function, for the instruction set of this many words to a vector.
llvm::Function& add_function(llvm::Module& module, unsigned host_lanes);

void run_passes(llvm::Module& module, const char* passes);

/// Of a module with one such function. The entries are for the caller to fill in.
native::Image make_image(llvm::Module& module);

}  // namespace warpsim::codegen
