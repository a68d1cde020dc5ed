// Which branches NVIDIA's compiler keeps where LLVM would remove them.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/helper/loop_analyses.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Whether a few operations make it of the kernel's arguments, so that all work-items have the same.
bool is_uniform(const llvm::Value* value, unsigned depth = 4) {
  if (llvm::isa<llvm::Argument, llvm::Constant>(value)) return true;
  if (depth == 0 || !llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::CastInst, llvm::SelectInst>(value))
    return false;
  return llvm::all_of(llvm::cast<llvm::User>(value)->operand_values(),
                      [&](const llvm::Value* operand) { return is_uniform(operand, depth - 1); });
}

}  // namespace

void join_ways_back(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  std::vector<std::pair<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*>>> ways;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    llvm::SmallVector<llvm::BasicBlock*> latches;
    loop->getLoopLatches(latches);
    if (latches.size() > 1) ways.emplace_back(loop->getHeader(), latches);
  }
  for (const auto& [header, latches] : ways) {
    llvm::MDNode* pragmas = latches[0]->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
    llvm::SplitBlockPredecessors(header, latches, "")
        ->getTerminator()
        ->setMetadata(llvm::LLVMContext::MD_loop, pragmas);
  }
}

// LLVM drops the mark when it selects instructions.
void keep_last_inner_branches(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  for (llvm::BasicBlock& join : function) {
    const llvm::BasicBlock* outer = join.getSingleSuccessor();
    if (outer == nullptr || !outer->hasNPredecessorsOrMore(2) || !join.hasNPredecessors(2) ||
        join.phis().empty() || join.getFirstNonPHIOrDbg() != join.getTerminator() ||
        loops.isLoopHeader(outer))
      continue;
    for (llvm::BasicBlock* arm : llvm::predecessors(&join)) {
      if (arm->getSingleSuccessor() == &join && llvm::any_of(*arm, llvm::IsaPred<llvm::LoadInst>))
        llvm::IRBuilder<>(arm->getTerminator()).CreateIntrinsic(llvm::Intrinsic::sideeffect, {}, {});
    }
  }
}

void sink_divisions(llvm::Function& function) {
  for (llvm::SelectInst* choice : instructions_of<llvm::SelectInst>(function)) {
    for (const unsigned side : {1, 2}) {
      auto* division = llvm::dyn_cast<llvm::Instruction>(choice->getOperand(side));
      if (division == nullptr || division->getOpcode() != llvm::Instruction::FDiv || !division->hasOneUse() ||
          choice->getType()->isVectorTy() || division->getNextNonDebugInstruction() != choice)
        continue;
      llvm::BasicBlock* before = choice->getParent();
      llvm::Instruction* arm_end = llvm::SplitBlockAndInsertIfThen(choice->getCondition(), choice, false);
      if (side == 2) llvm::cast<llvm::BranchInst>(before->getTerminator())->swapSuccessors();
      division->moveBefore(arm_end);
      auto* result = llvm::PHINode::Create(choice->getType(), 2, "", choice->getIterator());
      result->addIncoming(division, arm_end->getParent());
      result->addIncoming(choice->getOperand(3 - side), before);
      replace(*choice, result);
      break;
    }
  }
}

void keep_roots_conditional(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.getIntrinsicID() == llvm::Intrinsic::sqrt)
      function.removeFnAttr(llvm::Attribute::Speculatable);
    // Otherwise most of `pow` would stay in a loop that changes only the exponent.
    if (function.getName() == "llvm.nvvm.rcp.approx.ftz.f") function.setSpeculatable();
  }
}

// A cast to its own type stays in the loop until the next simplification.
void pin_conditions(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  const bool is_large = is_huge(function);
  for (llvm::Instruction& choice : llvm::instructions(function)) {
    if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::SelectInst>(choice)) continue;
    llvm::Value* condition = choice.getOperand(0);
    if (loops.getLoopFor(choice.getParent()) == nullptr || !condition->getType()->isIntegerTy()) continue;
    if (!is_large && is_uniform(condition)) continue;
    choice.setOperand(0, new llvm::BitCastInst(condition, condition->getType(), "", choice.getIterator()));
  }
}

}  // namespace warpsim::compiler::helper
