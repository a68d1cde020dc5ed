#include "codegen/lane_functions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/backend.hpp"

namespace warpsim::codegen {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Intrinsic::ID intrinsic_of(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// Whether the host has it as vector code that can't fault, and calls no library.
bool can_widen(const llvm::Instruction& instruction) {
  if (instruction.getType()->getScalarSizeInBits() > 64 || instruction.getType()->isVectorTy()) return false;
  if (llvm::isa<llvm::CallInst>(instruction)) {
    const llvm::StringRef marker = marker_of(instruction);
    using namespace Intrinsic;
    constexpr std::array kKnown{Intrinsic::abs,
                                smin,
                                smax,
                                umin,
                                umax,
                                sadd_sat,
                                ssub_sat,
                                uadd_sat,
                                usub_sat,
                                ctpop,
                                ctlz,
                                cttz,
                                fshl,
                                fshr,
                                bswap,
                                bitreverse,
                                Intrinsic::fma,
                                Intrinsic::sqrt,
                                Intrinsic::fabs,
                                Intrinsic::nearbyint,
                                Intrinsic::ceil,
                                Intrinsic::floor,
                                Intrinsic::copysign,
                                is_fpclass,
                                Intrinsic::trunc};
    return marker.starts_with("source_") || marker.starts_with("result_") || marker == "control" ||
           llvm::is_contained(kKnown, intrinsic_of(instruction));
  }
  if (instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FRem) return false;
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst,
                   llvm::FreezeInst, llvm::PHINode, llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst>(
      instruction);
}

bool depends_on_rounding(const llvm::Instruction& instruction) {
  using llvm::Instruction;
  constexpr std::array<unsigned, 7> kRounding{Instruction::FAdd,  Instruction::FSub,    Instruction::FMul,
                                              Instruction::FDiv,  Instruction::FPTrunc, Instruction::SIToFP,
                                              Instruction::UIToFP};
  return llvm::is_contained(kRounding, instruction.getOpcode()) ||
         intrinsic_of(instruction) == Intrinsic::fma || intrinsic_of(instruction) == Intrinsic::sqrt;
}

/// Moves all blocks into the first, and makes selections of the phis. False if there is a loop.
bool flatten(llvm::Function& function) {
  const llvm::ReversePostOrderTraversal<llvm::Function*> traversal(&function);
  const std::vector<llvm::BasicBlock*> order(traversal.begin(), traversal.end());
  for (auto block = order.begin(); block != order.end(); ++block) {
    for (const llvm::BasicBlock* to : llvm::successors(*block)) {
      if (std::find(block + 1, order.end(), to) == order.end()) return false;
    }
    const auto gives_result = [](const llvm::Instruction& each) {
      return marker_of(each).starts_with("result_");
    };
    if (*block != order.back() && llvm::any_of(**block, gives_result)) return false;
  }
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(function.getContext(), "", &function, order[0]));
  std::map<std::pair<llvm::BasicBlock*, llvm::BasicBlock*>, llvm::Value*> taken;
  std::map<llvm::BasicBlock*, llvm::Value*> reached{{order[0], ir.getTrue()}};
  for (llvm::BasicBlock* block : order) {
    const auto go = [&](llvm::BasicBlock* to, llvm::Value* condition) {
      condition = ir.CreateLogicalAnd(reached[block], condition);
      for (llvm::Value** any : {&taken[{block, to}], &reached[to]})
        *any = *any != nullptr ? ir.CreateLogicalOr(*any, condition) : condition;
    };
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        llvm::Value* value = phi->getIncomingValue(0);
        for (unsigned i = 1; i < phi->getNumIncomingValues(); ++i)
          value = ir.CreateSelect(taken[{phi->getIncomingBlock(i), block}], phi->getIncomingValue(i), value);
        phi->replaceAllUsesWith(value);
      } else if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
        go(branch->getSuccessor(0), branch->isConditional() ? branch->getCondition() : ir.getTrue());
        if (branch->isConditional()) go(branch->getSuccessor(1), ir.CreateNot(branch->getCondition()));
      } else if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
        llvm::Value* other = ir.getTrue();
        for (const auto& each : choice->cases()) {
          llvm::Value* matches = ir.CreateICmpEQ(choice->getCondition(), each.getCaseValue());
          go(each.getCaseSuccessor(), matches);
          other = ir.CreateAnd(other, ir.CreateNot(matches));
        }
        go(choice->getDefaultDest(), other);
      } else {
        instruction.dropUBImplyingAttrsAndMetadata();
        instruction.dropPoisonGeneratingAnnotations();
        instruction.moveBefore(*ir.GetInsertBlock(), ir.GetInsertBlock()->end());
      }
    }
  }
  for (llvm::BasicBlock* block : order) block->dropAllReferences();
  for (llvm::BasicBlock* block : order) block->eraseFromParent();
  return true;
}

/// What a call asks for, if that is known already. `key` is as in LaneFunctions.
llvm::Constant* known_operand(const llvm::Instruction& call, llvm::ArrayRef<i64> key) {
  llvm::Type* type = call.getType();
  if (marker_of(call) == "control") return llvm::ConstantInt::get(type, key[2]);
  if (!marker_of(call).starts_with("source_") || type->isIntegerTy(1)) return nullptr;
  const unsigned bits = type->getScalarSizeInBits();
  const i64 low = key[3 + slot_of(call)], high = bits == 64 ? key[4 + slot_of(call)] : 0;
  if (low < 0 || high < 0) return nullptr;
  llvm::Constant* word =
      llvm::ConstantInt::get(call.getContext(), llvm::APInt(bits, exec::join_words(low, high)));
  return llvm::ConstantExpr::getBitCast(word, type);
}

}  // namespace

llvm::StringRef marker_of(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee == nullptr || callee->isIntrinsic() ? "" : callee->getName();
}

unsigned slot_of(const llvm::Instruction& call) {
  return llvm::cast<llvm::ConstantInt>(call.getOperand(0))->getZExtValue();
}

LaneFunctions::LaneFunctions(llvm::Module& lanes, const native::Description& kernel)
    : lanes_(lanes), flushed_(flattened("flushed")), saturated_(flattened("saturated")) {
  for (u32 pc = 0; pc < kernel.ops.size(); ++pc)
    functions_.push_back(kernel.ways[pc] == native::Way::compiled ? specialized(kernel.ops[pc], kernel)
                                                                  : nullptr);
  for (llvm::Function& function : lanes) {
    if (function.getName().starts_with("lane_") && &function != flushed_ && &function != saturated_)
      function.deleteBody();
  }
  run_passes(lanes, "function(instcombine<no-verify-fixpoint>)");
  for (auto& [key, function] : made_) {
    if (function != nullptr && !llvm::all_of(llvm::instructions(*function), can_widen))
      function->deleteBody();
  }
  for (llvm::Function*& function : functions_) {
    if (function != nullptr && function->empty()) function = nullptr;
  }
}

llvm::Function* LaneFunctions::flattened(std::string_view name) {
  llvm::Function* function = lanes_.getFunction("lane_" + std::string(name));
  if (function == nullptr || !llvm::all_of(llvm::instructions(*function), can_widen)) return nullptr;
  return function->size() == 1 || flatten(*function) ? function : nullptr;
}

llvm::Function* LaneFunctions::specialized(const Op& op, const native::Description& kernel) {
  const exec::Qualifiers& qualifiers = op.qualifiers;
  const bool is_logic = op.opcode == Opcode::predicate_logic;
  if (!has_trait(op.opcode, exec::kPure)) return nullptr;
  Key key{static_cast<i64>(op.opcode), static_cast<i64>(qualifiers.rounding), qualifiers.control};
  for (unsigned i = 0; i < op.source_count; ++i) {
    const bool is_plain = !qualifiers.flush_sources && ((op.negate | op.absolute) >> i & 1) == 0;
    const bool is_constant = is_plain && op.sources[i].bank() == Slot::Bank::constants;
    const native::Word word = is_constant ? kernel.constants[op.sources[i].index()] : native::Word();
    key.push_back(word.is_known != 0 ? i64{word.value} : -1);
  }
  const auto [known, is_new] = made_.try_emplace(key);
  if (!is_new) return known->second;

  llvm::Function* general = flattened(info(is_logic ? Opcode::logic3 : op.opcode).name);
  const bool is_directed = qualifiers.rounding != exec::Rounding::nearest;
  if (general == nullptr || (is_directed && llvm::any_of(llvm::instructions(*general), depends_on_rounding)))
    return nullptr;
  llvm::ValueToValueMapTy unused;
  llvm::Function* function = llvm::CloneFunction(general, unused);
  function->setName("special");
  for (llvm::Instruction& instruction : function->front()) {
    if (llvm::Constant* operand = known_operand(instruction, key)) instruction.replaceAllUsesWith(operand);
    if (intrinsic_of(instruction) != Intrinsic::nearbyint) continue;
    constexpr std::array kDirected{Intrinsic::nearbyint, Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc};
    llvm::cast<llvm::CallInst>(instruction)
        .setCalledFunction(Intrinsic::getDeclaration(
            &lanes_, kDirected[static_cast<unsigned>(qualifiers.rounding)], instruction.getType()));
  }
  return known->second = function;
}

}  // namespace warpsim::codegen
