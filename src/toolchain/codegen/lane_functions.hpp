// Each lanewise operation of a kernel as a function of one lane without branches, with its constants folded
// in.
#pragma once

#include <llvm/IR/Module.h>

#include "codegen/shape.hpp"

namespace warpsim::codegen {

class LaneFunctions {
 public:
  /// `lanes` is what lanes/lanes.cpp compiles to.
  LaneFunctions(llvm::Module& lanes, const native::Description& kernel);

  /// Null if the operation is not lanewise, or would be no faster than its handler.
  const llvm::Function* at(u32 pc) const { return functions_[pc]; }
  const llvm::Function& flushed() const { return *flushed_; }
  const llvm::Function& saturated() const { return *saturated_; }

 private:
  /// The opcode, the rounding, the control word, and each source that is a literal.
  using Key = std::vector<i64>;

  llvm::Function* flattened(std::string_view name);
  llvm::Function* specialized(const Op& op, const native::Description& kernel);

  llvm::Module& lanes_;
  std::map<Key, llvm::Function*> made_;
  std::vector<llvm::Function*> functions_;
  llvm::Function *flushed_, *saturated_;
};

/// The name of the undefined function that an instruction calls, if it does.
llvm::StringRef marker_of(const llvm::Instruction& instruction);
/// Which source such a call asks for.
unsigned slot_of(const llvm::Instruction& call);

}  // namespace warpsim::codegen
