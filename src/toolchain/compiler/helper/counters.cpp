// What NVIDIA's strength reduction does to the values that move with a loop's counter and aren't pointers.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "compiler/helper/hidden_values.hpp"
#include "compiler/helper/indices.hpp"

namespace warpsim::compiler::helper {
namespace {

using namespace llvm::PatternMatch;

/// Null unless each iteration adds the same to it.
const llvm::SCEVAddRecExpr* motion_in(const llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                                      llvm::Value* value) {
  if (!evolution.isSCEVable(value->getType())) return nullptr;
  const auto* motion = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(value));
  return motion != nullptr && motion->getLoop() == &loop && motion->isAffine() ? motion : nullptr;
}

bool is_constant_motion(const llvm::SCEVAddRecExpr* motion) {
  return motion != nullptr && llvm::all_of(motion->operands(), llvm::IsaPred<llvm::SCEVConstant>);
}

/// `counter << s` becomes a counter wherever it is, even in `(x * c + counter) << s`, which then takes a
/// second product.
void distribute_shift(LoopAnalyses& analyses, const llvm::Loop& loop, llvm::Instruction& instruction) {
  llvm::Value *factor = nullptr, *term = nullptr, *counter = nullptr;
  llvm::Constant *scale = nullptr, *shift = nullptr;
  const auto sum = m_c_Add(m_Mul(m_Value(factor), m_ImmConstant(scale)), m_Value(term));
  if (!match(&instruction, m_Shl(sum, m_ImmConstant(shift)))) return;
  if (!match(term, m_ZExtOrSExtOrSelf(m_Value(counter))) ||
      motion_in(loop, analyses.evolution, counter) == nullptr)
    return;
  llvm::IRBuilder<> builder(&instruction);
  llvm::Value* product = builder.CreateMul(factor, builder.CreateShl(scale, shift));
  instruction.replaceAllUsesWith(builder.CreateAdd(product, builder.CreateShl(term, shift)));
}

/// A counter that is added to 64-bit data gets 64 bits. An unrolled copy adds that, and then its constant.
class CounterWidener {
 public:
  CounterWidener(llvm::ScalarEvolution& evolution, const llvm::Loop& loop)
      : evolution_(evolution), loop_(loop) {}

  void visit(llvm::Instruction& sum) {
    if (sum.getOpcode() != llvm::Instruction::Add || !sum.getType()->isIntegerTy(64)) return;
    for (const unsigned side : {0, 1}) {
      llvm::Value *term = sum.getOperand(side), *data = sum.getOperand(1 - side);
      const llvm::SCEVAddRecExpr* motion = motion_in(loop_, evolution_, term);
      if (!is_constant_motion(motion) || llvm::isa<llvm::PHINode>(term) || loop_.isLoopInvariant(data) ||
          motion_in(loop_, evolution_, data) != nullptr)
        continue;
      llvm::IRBuilder<> builder(&sum);
      llvm::Value* moved = hide(builder, builder.CreateAdd(data, counter(constant(motion->getOperand(1)))));
      return sum.replaceAllUsesWith(builder.CreateAdd(moved, constant(motion->getStart())));
    }
  }

 private:
  static llvm::ConstantInt* constant(const llvm::SCEV* value) {
    return llvm::cast<llvm::SCEVConstant>(value)->getValue();
  }

  llvm::Value* counter(llvm::ConstantInt* step) {
    llvm::Value*& known = counters_[step];
    if (known == nullptr) known = add_counter(loop_, llvm::ConstantInt::get(step->getType(), 0), step);
    return known;
  }

  llvm::ScalarEvolution& evolution_;
  const llvm::Loop& loop_;
  std::map<llvm::ConstantInt*, llvm::Value*> counters_;
};

/// An unrolled `i <= n` ends when its last copy's `i` is `n`. NVIDIA's compiler tests the counter after its
/// step, and so ptxas can count the trips, unless that copy needs its `i` anyway.
void test_after_step(const llvm::Loop& loop) {
  llvm::ICmpInst* test = loop.getLatchCmpInst();
  llvm::Value* tested = nullptr;
  const llvm::APInt *offset = nullptr, *step = nullptr;
  if (test == nullptr || !test->isEquality() || !loop.isLoopInvariant(test->getOperand(1)) ||
      !match(test->getOperand(0), m_OneUse(m_AddLike(m_Value(tested), m_APInt(offset)))))
    return;
  auto* counter = llvm::dyn_cast<llvm::PHINode>(tested);
  if (counter == nullptr || counter->getParent() != loop.getHeader()) return;
  llvm::Value* next = counter->getIncomingValueForBlock(loop.getLoopLatch());
  if (!match(next, m_Add(m_Specific(counter), m_APInt(step))) || *step == *offset) return;
  llvm::IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  test->setOperand(1, builder.CreateAdd(test->getOperand(1), builder.getInt(*step - *offset)));
  // The last step may overflow.
  llvm::cast<llvm::Instruction>(next)->dropPoisonGeneratingFlags();
  builder.SetInsertPoint(test);
  test->setOperand(0, builder.CreateAdd(counter, builder.getInt(*step)));
}

/// Where it makes new counters as wide as the loop's own, it also rewrites the test of an unrolled loop as
/// `counter + -trips != 0`. ptxas doesn't count such a loop's trips, and so doesn't unroll it again.
bool loses_its_count(llvm::ScalarEvolution& evolution, const llvm::Loop& loop) {
  const llvm::ICmpInst* test = loop.getLatchCmpInst();
  if (test == nullptr || !test->isEquality() || evolution.getSmallConstantTripCount(&loop) != 0) return false;
  llvm::Type* type = test->getOperand(0)->getType();
  const auto reads_it = [&](llvm::User* user) {
    return loop.contains(llvm::cast<llvm::Instruction>(user)) && !llvm::isa<llvm::PHINode>(user) &&
           hidden_in(user) == nullptr &&
           (user->getType() != type || motion_in(loop, evolution, user) == nullptr);
  };
  bool counts_from_constant = false, has_others = false;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      const bool is_as_wide =
          instruction.getType() == type || (instruction.getType()->isPointerTy() && type->isIntegerTy(64));
      const llvm::SCEVAddRecExpr* motion = is_as_wide ? motion_in(loop, evolution, &instruction) : nullptr;
      if (motion == nullptr) continue;
      counts_from_constant |= is_constant_motion(motion);
      has_others |= !is_constant_motion(motion) && llvm::any_of(instruction.users(), reads_it);
    }
  }
  return counts_from_constant && has_others;
}

}  // namespace

void reduce_counters(llvm::Function& function) {
  LoopAnalyses analyses(function);
  for (llvm::Loop* loop : analyses.innermost_loops()) {
    if (!loop->isLoopSimplifyForm()) continue;
    if (loses_its_count(analyses.evolution, *loop)) loop->setLoopAlreadyUnrolled();
    for (llvm::BasicBlock* block : loop->blocks()) {
      for (llvm::Instruction& instruction : *block) distribute_shift(analyses, *loop, instruction);
    }
    CounterWidener widener(analyses.evolution, *loop);
    for (llvm::BasicBlock* block : loop->blocks()) {
      for (llvm::Instruction& instruction : *block) widener.visit(instruction);
    }
    test_after_step(*loop);
  }
}

}  // namespace warpsim::compiler::helper
