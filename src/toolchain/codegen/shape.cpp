#include "codegen/shape.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>

namespace warpsim::codegen {
namespace {

using llvm::Instruction;

llvm::ConstantRange range_of(Shape shape) {
  return llvm::ConstantRange::getNonEmpty(llvm::APInt(32, shape.least), llvm::APInt(32, shape.most) + 1);
}

/// What an operation makes of a lane's part of a pattern, if it works on that apart from the scalar.
std::optional<u32> apply_to_pattern(unsigned opcode, u32 part, u32 constant, unsigned zeros) {
  if (opcode == Instruction::Mul) return part * constant;
  if (opcode == Instruction::Shl) return part << constant % 32;
  if (part >> zeros != 0) return std::nullopt;
  switch (opcode) {
    case Instruction::LShr:
    case Instruction::AShr: return part >> constant % 32;
    case Instruction::And: return part & constant;
    case Instruction::Or: return (part | constant) - constant;
    case Instruction::Xor: return (part ^ constant) - constant;
    default: return std::nullopt;
  }
}

unsigned zeros_after(unsigned opcode, Shape a, Shape b) {
  switch (opcode) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or:
    case Instruction::Xor: return std::min(a.zeros, b.zeros);
    case Instruction::And: return std::max(a.zeros, b.zeros);
    case Instruction::Mul: return a.zeros + b.zeros;
    case Instruction::Shl: return a.zeros + std::min(b.least, 32U);
    case Instruction::LShr:
    case Instruction::AShr: return a.zeros - std::min<u32>(a.zeros, b.most);
    default: return 0;
  }
}

}  // namespace

// Ranges that differ are forgotten, so that a loop's counter settles at once.
Shape join(Shape a, Shape b) {
  if (!a.is_set() || !b.is_set()) return a.is_set() ? a : b;
  if (!a.is_patterned() || !b.is_patterned() || a.pattern != b.pattern) return Shape::varying();
  const bool keeps_range = a.least == b.least && a.most == b.most;
  return {a.kind, std::min(a.zeros, b.zeros), keeps_range ? a.least : 0, keeps_range ? a.most : ~0U,
          a.pattern};
}

Shapes::Shapes(const native::Variant& variant) {
  number_of({});
  for (unsigned d = 0; d < 3; ++d) local_ids_[d] = of_local_id(variant, d);
}

u32 Shapes::number_of(const Pattern& pattern) {
  const auto [found, is_new] = numbers_.try_emplace(pattern, patterns_.size());
  if (is_new) patterns_.push_back(pattern);
  return found->second;
}

Shape Shapes::strided(u32 stride) {
  Pattern pattern;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) pattern[lane] = lane * stride;
  return {.kind = Shape::Kind::patterned, .pattern = number_of(pattern)};
}

Shape Shapes::of_local_id(const native::Variant& variant, unsigned dimension) {
  const auto& size = variant.local_size;
  const u32 below = dimension == 0 ? 1 : dimension == 1 ? size[0] : size[0] * size[1];
  const auto id = [&](u32 item) { return item / below % size[dimension]; };
  Pattern pattern;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) pattern[lane] = id(lane);
  u32 bits = 0, most = 0;
  for (u32 item = 0; item < size[0] * size[1] * size[2]; ++item) {
    const u32 first = id(item - item % kWarpSize);
    if (id(item) != first + pattern[item % kWarpSize]) return Shape::varying();
    bits |= first;
    most = std::max(most, first);
  }
  return {Shape::Kind::patterned, Shape::zeros_of(bits), 0, most, number_of(pattern)};
}

std::optional<Shape> Shapes::of(exec::Special special) {
  if (special <= exec::Special::local_z) return local_ids_[static_cast<unsigned>(special)];
  if (special <= exec::Special::group_z || special == exec::Special::warp) return Shape::uniform();
  if (special != exec::Special::lane) return std::nullopt;
  Shape shape = Shape::literal(0);
  shape.pattern = strided(1).pattern;
  return shape;
}

Shape Shapes::of(const Instruction& instruction, llvm::ArrayRef<Shape> operands) {
  if (!llvm::all_of(operands, std::mem_fn(&Shape::is_patterned))) return Shape::varying();
  if (instruction.getType()->isIntegerTy(32)) {
    if (llvm::isa<llvm::SelectInst>(instruction)) return join(operands[1], operands[2]);
    if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction))
      return of_arithmetic(*operation, operands[0], operands[1]);
  }
  return llvm::all_of(operands, std::mem_fn(&Shape::is_uniform)) ? Shape::uniform() : Shape::varying();
}

Shape Shapes::of_arithmetic(const llvm::BinaryOperator& operation, Shape a, Shape b) {
  const unsigned opcode = operation.getOpcode();
  const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&operation);
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  Shape shape = Shape::uniform();
  if (a.pattern != 0 || b.pattern != 0) {
    Pattern pattern = pattern_of(a);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      std::optional<u32> part;
      if (opcode == Instruction::Add || (disjoint != nullptr && disjoint->isDisjoint())) {
        part = pattern[lane] + pattern_of(b)[lane];
      } else if (opcode == Instruction::Sub) {
        part = pattern[lane] - pattern_of(b)[lane];
      } else if (constant != nullptr) {
        part = apply_to_pattern(opcode, pattern[lane], constant->getZExtValue(), a.zeros);
      }
      if (!part) return Shape::varying();
      pattern[lane] = *part;
    }
    shape.pattern = number_of(pattern);
  }
  shape.zeros = std::min(zeros_after(opcode, a, b), 30U);
  const llvm::ConstantRange range = range_of(a).binaryOp(operation.getOpcode(), range_of(b));
  if (range.isEmptySet()) return shape;
  shape.least = range.getUnsignedMin().getZExtValue();
  shape.most = range.getUnsignedMax().getZExtValue();
  return shape;
}

}  // namespace warpsim::codegen
