// One PTX instruction, while it is being translated. Its rule takes the modifiers that it understands; one
// that is left over makes the instruction unsupported, so none is silently ignored.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "lower/ir.hpp"
#include "ptx/module.hpp"

namespace warpsim::lower {

using ptx::Type;

inline unsigned bits_of(Type type) { return 8 * ptx::size_of(type); }
inline bool is_wide(Type type) { return ptx::size_of(type) == 8; }
inline bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
inline bool is_integer(Type type) { return type >= Type::b8 && type <= Type::s64; }
inline bool is_float(Type type) { return type >= Type::f16 && type <= Type::f64; }
inline bool is_untyped(Type type) { return type >= Type::b8 && type <= Type::b128; }
/// Whether it is one or two floats of 16 bits.
inline bool is_half(Type type) { return type >= Type::f16 && type <= Type::bf16x2; }
inline bool is_brain_float(Type type) { return type == Type::bf16 || type == Type::bf16x2; }
inline bool is_small_float(Type type) { return type >= Type::f16 && type < Type::f32; }

class Statement {
 public:
  explicit Statement(const ptx::Instruction& instruction);

  const ptx::Instruction& instruction() const { return instruction_; }
  const std::string& opcode() const { return instruction_.opcode; }
  std::size_t operand_count() const { return instruction_.operands.size(); }
  const ptx::Operand& operator[](std::size_t index) const;

  /// These see the modifiers that have been taken too.
  const std::vector<std::string>& modifiers() const { return instruction_.modifiers; }
  bool is_written_with(std::string_view modifier) const {
    return std::ranges::count(modifiers(), modifier) != 0;
  }
  Type written_type(unsigned index) const;

  bool take(std::string_view modifier);
  /// The place in the list of the first of these that is there.
  std::optional<unsigned> take_any(std::initializer_list<std::string_view> modifiers);
  unsigned take_one(std::initializer_list<std::string_view> modifiers);
  /// Takes modifiers that change nothing here. One that ends in ':' stands for all that begin with it.
  void ignore(std::initializer_list<std::string_view> modifiers);
  Type take_type();
  /// The type that `take_type` would take.
  std::optional<Type> next_type() const;
  /// 1, or what .v2, .v4 or .v8 says.
  unsigned take_vector_length() { return take("v2") ? 2 : take("v4") ? 4 : take("v8") ? 8 : 1; }

  void finish() const;
  [[noreturn]] void unsupported() const;
  [[noreturn]] void fail(const std::string& why) const;

 private:
  std::string name() const;

  const ptx::Instruction& instruction_;
  std::vector<std::string_view> left_;
};

}  // namespace warpsim::lower
