// The function of one part of a kernel: its entries, its nodes, and the ways out.
#pragma once

#include "codegen/plan.hpp"

namespace warpsim::codegen {

/// Fills a function of the type native::Function, and returns the places at which it can take over.
std::vector<u32> emit_part(Subject& subject, const Plan& plan, u32 part, llvm::Function& function);

}  // namespace warpsim::codegen
