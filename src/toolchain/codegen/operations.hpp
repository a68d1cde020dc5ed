// What each operation, other than one of control, does to the registers.
#pragma once

#include "codegen/lane_functions.hpp"
#include "codegen/registers.hpp"

namespace warpsim::codegen {

/// A kernel, with what is worked out once for all its parts.
struct Subject {
  Subject(const native::Description& described, llvm::Module& bitcode);

  const native::Description& kernel;
  Shapes shapes;
  LaneFunctions lanes;
  Flow flow;
  std::vector<u32> windows;  ///< Of each operation.
};

/// Goes through a block up to its ending.
void perform_body(Subject& subject, const Block& block, Registers& registers);

}  // namespace warpsim::codegen
