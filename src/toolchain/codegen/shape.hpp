// What is known of how a value differs between lanes.
#pragma once

#include <llvm/IR/Instructions.h>

#include <deque>
#include <map>

#include "native/description.hpp"
#include "native/frame.hpp"

namespace warpsim::codegen {

using exec::i32;
using exec::i64;
using exec::kWarpSize;
using exec::Op;
using exec::Opcode;
using exec::Slot;
using exec::u32;
using exec::u64;

/// What each lane has more than lane 0.
using Pattern = std::array<u32, kWarpSize>;

/// A patterned value is held as one scalar, which is lane 0's, whether or not that lane runs.
struct Shape {
  enum class Kind : std::uint8_t { unset, patterned, varying };
  Kind kind = Kind::unset;
  std::uint8_t zeros = 0;     ///< So many low bits of the scalar are clear,
  u32 least = 0, most = ~0U;  ///< and it lies between these.
  u32 pattern = 0;            ///< Its number. Pattern 0 is all zeros.

  static Shape uniform() { return {Kind::patterned}; }
  static Shape varying() { return {Kind::varying}; }
  static Shape literal(u32 value) { return {Kind::patterned, zeros_of(value), value, value}; }
  static std::uint8_t zeros_of(u32 value) { return std::countr_zero(value | 1U << 30); }

  bool is_set() const { return kind != Kind::unset; }
  bool is_patterned() const { return kind == Kind::patterned; }
  bool is_uniform() const { return is_patterned() && pattern == 0; }
  bool operator==(const Shape&) const = default;
};

/// The shape of a value that may have either.
Shape join(Shape a, Shape b);

class Shapes {
 public:
  explicit Shapes(const native::Variant& variant);

  const Pattern& pattern_of(Shape shape) const { return patterns_[shape.pattern]; }
  /// With lanes this far apart.
  Shape strided(u32 stride);
  /// Nothing for one that is left to the handler.
  std::optional<Shape> of(exec::Special special);
  /// Of the result of an instruction of a lane's function.
  Shape of(const llvm::Instruction& instruction, llvm::ArrayRef<Shape> operands);

 private:
  u32 number_of(const Pattern& pattern);
  Shape of_local_id(const native::Variant& variant, unsigned dimension);
  Shape of_arithmetic(const llvm::BinaryOperator& operation, Shape a, Shape b);

  std::deque<Pattern> patterns_;
  std::map<Pattern, u32> numbers_;
  std::array<Shape, 3> local_ids_;
};

}  // namespace warpsim::codegen
