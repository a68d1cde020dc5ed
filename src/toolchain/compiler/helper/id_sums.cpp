// With `int i = get_global_id(0)`, NVIDIA's compiler computes the index `i + 1` in the high word of a
// `size_t` and shifts it down. From then on nothing sees that a[i + 1] is next to a[i]. That costs
// instructions and registers, but it lets lanes in lockstep pass values by `s[i] += s[i + 1]`.
#include <llvm/IR/PatternMatch.h>

#include "compiler/helper/hidden_values.hpp"
#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

using namespace llvm::PatternMatch;

/// What a work-item function returns, in 32 bits.
bool is_id(llvm::Value* value, unsigned depth = 3) {
  llvm::Value *a = nullptr, *b = nullptr;
  if (match(value, m_Trunc(m_Value(a))))
    return a->getType()->isIntegerTy(64) && !match(a, m_BinOp(m_Value(), m_Constant()));
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value))
    return call->getCalledFunction()->getName().starts_with("llvm.nvvm.read.ptx.sreg");
  return depth > 0 &&
         (match(value, m_Add(m_Value(a), m_Value(b))) || match(value, m_Mul(m_Value(a), m_Value(b)))) &&
         is_id(a, depth - 1) && is_id(b, depth - 1);
}

/// Ids, constants, and operations on them that nothing else reads. A shift can't be.
bool can_be_widened(llvm::Value* value, unsigned depth = 4) {
  if (llvm::isa<llvm::ConstantInt>(value) || is_id(value)) return true;
  using llvm::Instruction;
  auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  return depth > 0 && operation != nullptr && operation->hasOneUse() &&
         !match(operation, m_c_Mul(m_Value(), m_Power2())) &&
         llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation->getOpcode()) &&
         can_be_widened(operation->getOperand(0), depth - 1) &&
         can_be_widened(operation->getOperand(1), depth - 1);
}

void widen_sums(llvm::Function& function, bool only_global) {
  for (llvm::SExtInst* index : instructions_of<llvm::SExtInst>(function)) {
    llvm::Value *sum = index->getOperand(0), *ids = nullptr;
    llvm::ConstantInt* step = nullptr;
    const bool subtracts = match(sum, m_Sub(m_Value(ids), m_ConstantInt(step)));
    if (!subtracts && !match(sum, m_c_Add(m_Value(ids), m_ConstantInt(step)))) continue;
    if (!sum->getType()->isIntegerTy(32) || !index->getType()->isIntegerTy(64) || step->isZero() ||
        !can_be_widened(sum))
      continue;
    if (only_global && (!is_id(ids) || llvm::isa<llvm::CallInst>(ids))) continue;
    llvm::IRBuilder<> builder(index);
    const auto in_high_word = [&](llvm::Value* word) {
      return builder.CreateShl(builder.CreateZExt(word, index->getType()), 32);
    };
    llvm::Value* high =
        builder.CreateAdd(in_high_word(ids), in_high_word(subtracts ? builder.CreateNeg(step) : step));
    replace(*index, builder.CreateAShr(hide(builder, high), 32, "", true));
  }
}

}  // namespace

void extend_ids_by_sign(llvm::Function& function) {
  if (!function.getName().starts_with("_Z") || !function.getName().contains("get_local_")) return;
  for (llvm::ZExtInst* id : instructions_of<llvm::ZExtInst>(function)) {
    if (id->hasNonNeg()) replace(*id, llvm::IRBuilder<>(id).CreateSExt(id->getOperand(0), id->getType()));
  }
}

void widen_id_sums(llvm::Function& function) { widen_sums(function, false); }
void widen_global_id_sums(llvm::Function& function) { widen_sums(function, true); }

}  // namespace warpsim::compiler::helper
