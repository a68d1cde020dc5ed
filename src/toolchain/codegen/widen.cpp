#include "codegen/widen.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "codegen/lane_functions.hpp"

namespace warpsim::codegen {
namespace {

class Widener {
 public:
  Widener(const Op& op, llvm::ArrayRef<Value> sources, Shapes& shapes, Builder* builder)
      : op_(op), sources_(sources), shapes_(shapes), ir_(builder) {}

  Values run(const llvm::Function& lane) {
    for (const llvm::Instruction& instruction : lane.front()) {
      const llvm::StringRef marker = marker_of(instruction);
      if (marker.starts_with("result_")) return results(llvm::cast<llvm::CallInst>(instruction));
      const Value value =
          marker.empty() ? widened(instruction) : source(instruction.getType(), slot_of(instruction));
      values_[&instruction] = value;
    }
    throw std::logic_error("a lane's function has no result");
  }

 private:
  Value value_of(llvm::Value* operand) const {
    if (!llvm::isa<llvm::Constant>(operand)) return values_.lookup(operand);
    const auto* word = llvm::dyn_cast<llvm::ConstantInt>(operand);
    const bool is_word = word != nullptr && word->getBitWidth() == 32;
    return {is_word ? Shape::literal(word->getZExtValue()) : Shape::uniform(), operand};
  }

  llvm::Type* type_for(Shape shape, llvm::Type* type) const {
    return shape.is_patterned() ? type : ir_->lanes_of(type);
  }

  Value widened(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    Values operands;
    llvm::SmallVector<Shape, 4> shapes;
    for (llvm::Value* operand : call != nullptr ? call->args() : instruction.operands())
      shapes.push_back(operands.emplace_back(value_of(operand)).shape);
    const Shape shape = shapes_.of(instruction, shapes);
    if (ir_ == nullptr) return {shape};

    Codes codes;
    for (const Value& operand : operands) {
      const bool stays = call != nullptr
                             ? llvm::isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), codes.size())
                             : llvm::isa<llvm::SelectInst>(instruction) && codes.empty();
      codes.push_back(stays ? operand.code : ir_->as(shape, operand));
    }
    llvm::Type* type = type_for(shape, instruction.getType());
    if (call != nullptr) return {shape, ir_->CreateIntrinsic(type, call->getIntrinsicID(), codes)};
    llvm::Instruction* copy = instruction.clone();
    copy->mutateType(type);
    for (unsigned i = 0; i < codes.size(); ++i) copy->setOperand(i, codes[i]);
    return {shape, ir_->Insert(copy)};
  }

  bool is_negated(unsigned slot) const { return (op_.negate >> slot & 1) != 0; }
  bool is_absolute(unsigned slot) const { return (op_.absolute >> slot & 1) != 0; }

  /// With its sign changed as the operation says.
  Value word(unsigned slot) {
    const Value& plain = sources_[slot];
    if (!is_negated(slot) && !is_absolute(slot)) return plain;
    const Shape shape = plain.shape.is_uniform() ? Shape::uniform() : Shape::varying();
    if (ir_ == nullptr) return {shape};
    Code code = ir_->as(shape, plain);
    if (is_absolute(slot)) code = ir_->CreateAnd(code, INT32_MAX);
    return {shape, is_negated(slot) ? ir_->CreateXor(code, 1U << 31) : code};
  }

  Value source(llvm::Type* type, unsigned slot) {
    if (type->isIntegerTy(32)) return word(slot);
    const unsigned last = slot + (type->getScalarSizeInBits() == 64 ? 1 : 0);
    const bool is_uniform = sources_[slot].shape.is_uniform() && sources_[last].shape.is_uniform();
    const Shape shape = is_uniform ? Shape::uniform() : Shape::varying();
    if (ir_ == nullptr) return {shape};
    if (type->isIntegerTy(1))
      return {shape,
              is_uniform ? ir_->CreateIsNotNull(sources_[slot].code) : ir_->truths_of(sources_[slot].code)};
    if (Code code = whole_of(type_for(shape, type), slot, last)) return {shape, code};
    Code code = ir_->as(shape, word(slot));
    if (last != slot) {
      Code high = ir_->as(shape, word(last));
      llvm::Type* wide = ir_->getInt64Ty();
      code = is_uniform
                 ? ir_->CreateOr(ir_->CreateZExt(code, wide), ir_->CreateShl(ir_->CreateZExt(high, wide), 32))
                 : ir_->CreateShuffleVector(code, high, llvm::createInterleaveMask(kWarpSize, 2));
    }
    return {shape, ir_->CreateBitCast(code, type_for(shape, type))};
  }

  /// An earlier result as it was before it became words, if that will do. Arithmetic doesn't mind a NaN's
  /// bits.
  Code whole_of(llvm::Type* type, unsigned slot, unsigned last) {
    Code code = sources_[slot].whole;
    if (code == nullptr || code->getType() != type || sources_[slot].is_high) return nullptr;
    if (last != slot &&
        (sources_[last].whole != code || !sources_[last].is_high || is_negated(slot) || is_absolute(slot)))
      return nullptr;
    if (type->isIntOrIntVectorTy()) return is_negated(last) || is_absolute(last) ? nullptr : code;
    if (!has_trait(op_.opcode, exec::kFloat32 | exec::kFloat64)) return nullptr;
    if (is_absolute(last)) code = ir_->CreateUnaryIntrinsic(llvm::Intrinsic::fabs, code);
    return is_negated(last) ? ir_->CreateFNeg(code) : code;
  }

  Values results(const llvm::CallInst& call) {
    Values words{value_of(call.getArgOperand(0))};
    if (call.arg_size() == 1)
      return {{words[0].shape, ir_ != nullptr ? ir_->mask_of(words[0].code) : nullptr}};
    words.push_back(value_of(call.getArgOperand(1)));
    if (call.arg_size() == 2) return words;
    for (unsigned i = 0; i < 2; ++i) {
      words[i].whole = value_of(call.getArgOperand(2)).code;
      words[i].is_high = i == 1;
    }
    return words;
  }

  const Op& op_;
  llvm::ArrayRef<Value> sources_;
  Shapes& shapes_;
  Builder* ir_;
  llvm::SmallDenseMap<const llvm::Value*, Value, 16> values_;
};

}  // namespace

Values widen(const llvm::Function& lane, const Op& op, llvm::ArrayRef<Value> sources, Shapes& shapes,
             Builder* builder) {
  return Widener(op, sources, shapes, builder).run(lane);
}

}  // namespace warpsim::codegen
