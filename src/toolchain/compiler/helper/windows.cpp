// Loops over a window round a variable, such as `for (int i = x - 2; i <= x + 2; ++i)`. NVIDIA's compiler
// counts their trips where LLVM often can't. But of one that ends at x + 1 it makes `i <= x`, which it can't
// count.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/helper/loop_analyses.hpp"

namespace warpsim::compiler::helper {
namespace {

using namespace llvm::PatternMatch;

/// The loop's test is still at its start.
void count_window(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  auto* branch = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  auto* test = branch != nullptr && branch->isConditional()
                   ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                   : nullptr;
  if (test == nullptr || !loop.isLoopExiting(loop.getHeader()) || loop.getLoopPredecessor() == nullptr ||
      loop.getLoopLatch() == nullptr)
    return;
  const bool stays_if_true = loop.contains(branch->getSuccessor(0));
  const auto goes_on = stays_if_true ? test->getPredicate() : test->getInversePredicate();
  auto* counter = llvm::dyn_cast<llvm::PHINode>(test->getOperand(0));
  if ((goes_on != llvm::CmpInst::ICMP_SLT && goes_on != llvm::CmpInst::ICMP_SLE) || counter == nullptr ||
      counter->getParent() != loop.getHeader() ||
      !match(counter->getIncomingValueForBlock(loop.getLoopLatch()), m_NSWAdd(m_Specific(counter), m_One())))
    return;
  llvm::Value *start = counter->getIncomingValueForBlock(loop.getLoopPredecessor()),
              *bound = test->getOperand(1);
  const auto* width = llvm::dyn_cast<llvm::SCEVConstant>(
      evolution.getMinusSCEV(evolution.getSCEV(bound), evolution.getSCEV(start)));
  if (width == nullptr || llvm::isa<llvm::Constant>(start) || !width->getAPInt().isStrictlyPositive()) return;

  const bool is_inclusive = goes_on == llvm::CmpInst::ICMP_SLE;
  llvm::Value* centre = nullptr;
  if (match(bound, m_NSWAdd(m_Value(centre), m_SpecificInt(is_inclusive ? 1 : 2))) && centre != start) {
    // An outer loop's unrolling may yet make the centre a constant.
    if (loop.getOutermostLoop()->isLoopInvariant(centre) &&
        !llvm::findOptionMDForLoop(&loop, "llvm.loop.unroll.enable"))
      loop.setLoopAlreadyUnrolled();
    return;
  }
  llvm::IRBuilder<> builder(branch);
  llvm::Value* end = builder.CreateAdd(start, builder.getInt(width->getAPInt() + (is_inclusive ? 1 : 0)));
  branch->setCondition(
      builder.CreateAnd(builder.CreateICmp(goes_on, start, bound), builder.CreateICmpNE(counter, end)));
  if (!stays_if_true) branch->swapSuccessors();
}

}  // namespace

void count_windows(llvm::Function& function) {
  LoopAnalyses analyses(function);
  for (llvm::Loop* loop : analyses.loops.getLoopsInPreorder()) count_window(*loop, analyses.evolution);
}

}  // namespace warpsim::compiler::helper
