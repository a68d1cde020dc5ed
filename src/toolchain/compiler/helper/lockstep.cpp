// Programs pass values between the lanes of a warp with neither a barrier nor `volatile`, as in
// `s[t] += s[t ^ k]`. That works if the compiler can't tell the two addresses apart. NVIDIA's can only where
// they are a constant apart, and so LLVM must know no more.
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/helper/hidden_values.hpp"
#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

using Variables = llvm::SmallVector<llvm::Value*, 4>;

/// Those from which extending, scaling and adding constants make an address or an index.
void collect_variables(llvm::Value* value, Variables& variables) {
  using namespace llvm::PatternMatch;
  llvm::Value* inner = nullptr;
  while (
      match(value, m_ZExtOrSExt(m_Value(inner))) || match(value, m_AddLike(m_Value(inner), m_Constant())) ||
      match(value, m_Mul(m_Value(inner), m_Constant())) || match(value, m_Shl(m_Value(inner), m_Constant())))
    value = inner;
  if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(value)) {
    for (llvm::Value* operand : address->operand_values()) collect_variables(operand, variables);
  } else if (!llvm::isa<llvm::Constant>(value)) {
    variables.push_back(value);
  }
}

Variables variables_of(const llvm::Value* address) {
  Variables variables;
  collect_variables(const_cast<llvm::Value*>(address), variables);
  return variables;
}

bool is_shared_with_others(const llvm::Value* address) {
  const unsigned space = address->getType()->getPointerAddressSpace();
  return space == kLocalSpace || space == kGlobalSpace;
}

struct ModestAliases : llvm::AnalysisInfoMixin<ModestAliases> {
  struct Result : llvm::BasicAAResult {
    llvm::AliasResult alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b,
                            llvm::AAQueryInfo& query, const llvm::Instruction* place) {
      const llvm::AliasResult known = BasicAAResult::alias(a, b, query, place);
      if (known != llvm::AliasResult::NoAlias || !is_shared_with_others(a.Ptr) ||
          llvm::getUnderlyingObject(a.Ptr) != llvm::getUnderlyingObject(b.Ptr))
        return known;
      return variables_of(a.Ptr) == variables_of(b.Ptr) ? known
                                                        : llvm::AliasResult(llvm::AliasResult::MayAlias);
    }
  };

  static Result run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    return {llvm::BasicAA().run(function, analyses)};
  }

  static inline llvm::AnalysisKey Key;  // NOLINT(readability-identifier-naming)
};

}  // namespace

void register_modest_aliases(llvm::FunctionAnalysisManager& analyses, llvm::AAManager& aliases) {
  analyses.registerPass([] { return ModestAliases(); });
  aliases.registerFunctionAnalysis<ModestAliases>();
}

void hide_local_copies(llvm::Function& function) {
  for (llvm::StoreInst* store : instructions_of<llvm::StoreInst>(function)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand());
    if (load == nullptr || load->getPointerAddressSpace() != kLocalSpace ||
        store->getPointerAddressSpace() != kLocalSpace ||
        !(load->getType()->isFloatTy() || load->getType()->isIntegerTy(32)))
      continue;
    llvm::IRBuilder<> builder(store);
    store->setOperand(0, hide(builder, load));
  }
}

void hide_partners(llvm::Function& function) {
  for (llvm::GetElementPtrInst* address : instructions_of<llvm::GetElementPtrInst>(function)) {
    if (!is_shared_with_others(address)) continue;
    for (llvm::Value* variable : variables_of(address)) {
      auto* partner = llvm::dyn_cast<llvm::BinaryOperator>(variable);
      if (partner == nullptr || partner->getOpcode() != llvm::Instruction::Xor ||
          !(partner->getType()->isIntegerTy(32) || partner->getType()->isIntegerTy(64)))
        continue;
      llvm::IRBuilder<> builder(partner->getNextNode());
      llvm::Value* hidden = hide(builder, partner);
      partner->replaceUsesWithIf(hidden, [&](const llvm::Use& use) { return use.getUser() != hidden; });
    }
  }
}

}  // namespace warpsim::compiler::helper
