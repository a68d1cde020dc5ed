// Arithmetic on halves becomes PTX's own instructions, on pairs where it can. Left to LLVM, the scalariser
// would part the pairs, and the options that flush float denormals would flush those of halves too.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

using Values = llvm::SmallVector<llvm::Value*>;

bool holds_halves(const llvm::Value* value) { return value->getType()->getScalarType()->isHalfTy(); }

/// 1 for a scalar.
unsigned width_of(const llvm::Type* type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

llvm::Value* element(llvm::IRBuilder<>& builder, llvm::Value* value, unsigned index) {
  return value->getType()->isVectorTy() ? builder.CreateExtractElement(value, index) : value;
}

llvm::Value* with_element(llvm::IRBuilder<>& builder, llvm::Value* whole, llvm::Value* part, unsigned index) {
  return whole->getType()->isVectorTy() ? builder.CreateInsertElement(whole, part, index) : part;
}

/// The type of as many bits in words. Null unless it is whole pairs of halves.
llvm::Type* words_for(llvm::Type* type) {
  if (!type->getScalarType()->isHalfTy() || width_of(type) % 2 != 0) return nullptr;
  llvm::Type* word = llvm::Type::getInt32Ty(type->getContext());
  return width_of(type) == 2 ? word : llvm::FixedVectorType::get(word, width_of(type) / 2);
}

/// One PTX instruction. Its operands are halves or pairs of them, as integers.
llvm::Value* emit(llvm::IRBuilder<>& builder, const std::string& opcode, llvm::Type* result,
                  const Values& operands) {
  const bool paired = operands[0]->getType()->isIntegerTy(32);
  const std::string letter = paired ? "r" : "h";
  std::string text = opcode + (paired ? ".f16x2 $0" : ".f16 $0");
  std::string constraints = result->isIntegerTy(1) ? "=b" : "=" + letter;
  for (std::size_t index = 1; index <= operands.size(); ++index) {
    text += ", $" + std::to_string(index);
    constraints += "," + letter;
  }
  const std::vector types(operands.size(), operands[0]->getType());
  llvm::CallInst* call = builder.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false), text + ";", constraints, false),
      operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

/// The elements from `first` on of each operand, as one integer.
Values bits_of(llvm::IRBuilder<>& builder, Values operands, unsigned first, bool paired) {
  const int low = static_cast<int>(first);
  for (llvm::Value*& value : operands) {
    value = paired ? builder.CreateShuffleVector(value, {low, low + 1}) : element(builder, value, first);
    value = builder.CreateBitCast(value, builder.getIntNTy(paired ? 32 : 16));
  }
  return operands;
}

void compute(llvm::Instruction& instruction, const char* opcode) {
  llvm::IRBuilder<> builder(&instruction);
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const Values operands(instruction.op_begin(), call != nullptr ? call->arg_end() : instruction.op_end());
  llvm::Value* result = llvm::PoisonValue::get(instruction.getType());
  const unsigned width = width_of(result->getType());
  for (unsigned first = 0; first < width; first += 2) {
    const bool paired = first + 1 < width;
    const Values bits = bits_of(builder, operands, first, paired);
    llvm::Value* part = builder.CreateBitCast(
        emit(builder, opcode, bits[0]->getType(), bits),
        paired ? llvm::FixedVectorType::get(builder.getHalfTy(), 2) : builder.getHalfTy());
    result = with_element(builder, result, element(builder, part, 0), first);
    if (paired) result = with_element(builder, result, element(builder, part, 1), first + 1);
  }
  replace(instruction, result);
}

void compare(llvm::FCmpInst& test) {
  using enum llvm::CmpInst::Predicate;
  const auto predicate = test.getPredicate();
  if (predicate == FCMP_TRUE || predicate == FCMP_FALSE) return;
  // LLVM's "olt" and "ult" are PTX's "lt" and "ltu".
  std::string relation = llvm::CmpInst::getPredicateName(predicate).drop_front().str();
  if (llvm::CmpInst::isUnordered(predicate)) relation += 'u';
  if (predicate == FCMP_ORD || predicate == FCMP_UNO) relation = predicate == FCMP_ORD ? "num" : "nan";
  llvm::IRBuilder<> builder(&test);
  llvm::Value* result = llvm::PoisonValue::get(test.getType());
  for (unsigned index = 0; index < width_of(test.getType()); ++index) {
    const Values bits = bits_of(builder, {test.getOperand(0), test.getOperand(1)}, index, false);
    result =
        with_element(builder, result, emit(builder, "setp." + relation, builder.getInt1Ty(), bits), index);
  }
  replace(test, result);
}

/// Null if there is none.
const char* opcode_for(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    switch (call->getIntrinsicID()) {
      case llvm::Intrinsic::fma:
      case llvm::Intrinsic::fmuladd: return "fma.rn";
      case llvm::Intrinsic::minnum: return "min";
      case llvm::Intrinsic::maxnum: return "max";
      case llvm::Intrinsic::fabs: return "abs";
      default: return nullptr;
    }
  }
  switch (instruction.getOpcode()) {
    case llvm::Instruction::FAdd: return "add.rn";
    case llvm::Instruction::FSub: return "sub.rn";
    case llvm::Instruction::FMul: return "mul.rn";
    case llvm::Instruction::FNeg: return "neg";
    default: return nullptr;
  }
}

/// Joins a sum or a difference with a product that only it uses.
void fuse(llvm::BinaryOperator& sum) {
  if (!sum.hasAllowContract()) return;
  for (const unsigned side : {0, 1}) {
    auto* product = llvm::dyn_cast<llvm::BinaryOperator>(sum.getOperand(side));
    if (product == nullptr || product->getOpcode() != llvm::Instruction::FMul ||
        !product->hasAllowContract() || !product->hasOneUse())
      continue;
    llvm::IRBuilder<> builder(&sum);
    Values operands{product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
    llvm::Value*& subtracted = operands[side == 0 ? 2 : 0];
    if (sum.getOpcode() == llvm::Instruction::FSub) subtracted = builder.CreateFNeg(subtracted);
    replace(sum, builder.CreateIntrinsic(llvm::Intrinsic::fma, {sum.getType()}, operands));
    product->eraseFromParent();
    return;
  }
}

/// Makes a load, store, selection or phi move pairs as words, so that they stay together in their registers.
void move_as_words(llvm::Instruction& move) {
  auto* phi = llvm::dyn_cast<llvm::PHINode>(&move);
  const bool stores = llvm::isa<llvm::StoreInst>(move);
  llvm::Type* halves = stores ? move.getOperand(0)->getType() : move.getType();
  llvm::Type* words = words_for(halves);
  if (words == nullptr || (llvm::isa<llvm::SelectInst>(move) && move.getOperand(0)->getType()->isVectorTy()))
    return;
  llvm::Instruction* copy = move.clone();
  copy->insertBefore(&move);
  if (llvm::isa<llvm::FPMathOperator>(copy)) copy->copyFastMathFlags(llvm::FastMathFlags());
  if (!stores) copy->mutateType(words);
  for (llvm::Use& operand : copy->operands()) {
    if (operand->getType() != halves) continue;
    if (phi == nullptr) {
      operand = llvm::IRBuilder<>(copy).CreateBitCast(operand, words);
      continue;
    }
    // Several edges from one block must bring the same value.
    llvm::BasicBlock* from = phi->getIncomingBlock(operand.getOperandNo());
    llvm::cast<llvm::PHINode>(copy)->setIncomingValueForBlock(
        from, llvm::IRBuilder<>(from->getTerminator()).CreateBitCast(operand, words));
  }
  llvm::IRBuilder<> builder(phi != nullptr ? &*move.getParent()->getFirstInsertionPt() : &move);
  replace(move, stores ? copy : builder.CreateBitCast(copy, halves));
}

}  // namespace

void select_half_instructions(llvm::Function& function) {
  std::vector<llvm::BinaryOperator*> sums = instructions_of<llvm::BinaryOperator>(function);
  std::erase_if(sums, [](const llvm::BinaryOperator* each) {
    return !holds_halves(each) ||
           (each->getOpcode() != llvm::Instruction::FAdd && each->getOpcode() != llvm::Instruction::FSub);
  });
  for (llvm::BinaryOperator* sum : sums) fuse(*sum);
  for (llvm::Instruction* instruction : instructions_of<llvm::Instruction>(function)) {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::SelectInst, llvm::PHINode>(instruction)) {
      move_as_words(*instruction);
    } else if (auto* test = llvm::dyn_cast<llvm::FCmpInst>(instruction)) {
      if (holds_halves(test->getOperand(0))) compare(*test);
    } else if (const char* opcode = holds_halves(instruction) ? opcode_for(*instruction) : nullptr) {
      compute(*instruction, opcode);
    }
  }
}

}  // namespace warpsim::compiler::helper
