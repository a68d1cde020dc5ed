// In a loop NVIDIA's compiler puts off each load until just before its first use, unless something is written
// in between. Where registers are short, ptxas keeps much of that order.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

void put_off_loads_of(llvm::BasicBlock& block) {
  struct FirstUse {
    llvm::Instruction* user;
    unsigned later_writes;
  };
  llvm::DenseMap<llvm::Value*, FirstUse> first_uses;
  unsigned later_writes = 0;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    const FirstUse use = first_uses.lookup(&instruction);
    if (instruction.mayWriteToMemory()) ++later_writes;
    if (load != nullptr && use.user != nullptr && use.later_writes == later_writes) {
      load->moveBefore(use.user);
      // A load of its address stays, unless that has an earlier user.
      first_uses[load->getPointerOperand()] = {};
      continue;
    }
    for (llvm::Value* operand : instruction.operand_values())
      first_uses[operand] = {&instruction, later_writes};
  }
}

}  // namespace

void put_off_loads(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  for (llvm::BasicBlock& block : function) {
    if (loops.getLoopFor(&block) != nullptr) put_off_loads_of(block);
  }
}

}  // namespace warpsim::compiler::helper
