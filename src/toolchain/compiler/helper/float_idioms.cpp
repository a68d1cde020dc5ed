// What NVIDIA's compiler simplifies in arithmetic on floats and LLVM doesn't, and the reverse.
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "compiler/helper/hidden_values.hpp"
#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

using namespace llvm::PatternMatch;

/// NaN if it is no approximation that is known here.
float approximate(llvm::Intrinsic::ID function, float x) {
  switch (function) {
    case llvm::Intrinsic::nvvm_sqrt_approx_f:
    case llvm::Intrinsic::nvvm_sqrt_approx_ftz_f: return std::sqrt(x);
    case llvm::Intrinsic::nvvm_ex2_approx_f:
    case llvm::Intrinsic::nvvm_ex2_approx_ftz_f: return std::exp2(x);
    case llvm::Intrinsic::nvvm_lg2_approx_f:
    case llvm::Intrinsic::nvvm_lg2_approx_ftz_f: return std::log2(x);
    default: return NAN;
  }
}

}  // namespace

void keep_negations_in_magnitudes(llvm::Function& function) {
  for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
    const auto negation = m_FNeg(m_Value());
    if (!match(call, m_FAbs(m_CombineOr(negation, m_ExtractElt(negation, m_Value())))) ||
        !(call->getType()->isFloatTy() || call->getType()->isDoubleTy()))
      continue;
    llvm::IRBuilder<> builder(call);
    call->setArgOperand(0, hide(builder, call->getArgOperand(0)));
  }
}

void fold_approximations(llvm::Function& function) {
  for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
    const llvm::APFloat* x = nullptr;
    if (!call->getType()->isFloatTy() || call->arg_size() != 1 ||
        !match(call->getArgOperand(0), m_APFloat(x)) || !call->getArgOperand(0)->getType()->isFloatTy() ||
        x->isDenormal())
      continue;
    if (const float value = approximate(call->getIntrinsicID(), x->convertToFloat()); std::isnormal(value))
      replace(*call, llvm::ConstantFP::get(call->getType(), value));
  }
}

// Both make zero of NaN.
void select_saturations(llvm::Function& function) {
  for (llvm::IntrinsicInst* call : instructions_of<llvm::IntrinsicInst>(function)) {
    llvm::Value* x = nullptr;
    if (!call->getType()->isFloatTy() || !match(call, m_FMin(m_FMax(m_Value(x), m_PosZeroFP()), m_FPOne())))
      continue;
    const bool flushes =
        function.getDenormalMode(llvm::APFloat::IEEEsingle()) != llvm::DenormalMode::getIEEE();
    replace(*call,
            llvm::IRBuilder<>(call).CreateIntrinsic(
                flushes ? llvm::Intrinsic::nvvm_saturate_ftz_f : llvm::Intrinsic::nvvm_saturate_f, {}, {x}));
  }
}

}  // namespace warpsim::compiler::helper
