// Reads and writes PTX's operands.
#include <bit>

#include "lower/translate/translator.hpp"

namespace warpsim::lower {
namespace {

using Kind = ptx::Operand::Kind;

u64 literal_bits(const ptx::Operand& operand, Type type) {
  const bool same_format = (operand.kind == Kind::float32 && type == Type::f32) ||
                           (operand.kind == Kind::float64 && type == Type::f64);
  if (same_format || (type != Type::f32 && type != Type::f64)) return operand.value;
  const double real = operand.kind == Kind::integer   ? static_cast<double>(static_cast<i64>(operand.value))
                      : operand.kind == Kind::float32 ? std::bit_cast<float>(static_cast<u32>(operand.value))
                                                      : std::bit_cast<double>(operand.value);
  return type == Type::f64 ? std::bit_cast<u64>(real) : std::bit_cast<u32>(static_cast<float>(real));
}

}  // namespace

Pair Translator::read(const ptx::Operand& operand, Type type) {
  Pair value;
  if (operand.kind == Kind::integer || operand.kind == Kind::float32 || operand.kind == Kind::float64) {
    value = Pair::literal(literal_bits(operand, type));
  } else if (operand.kind == Kind::special) {
    value = read_special(operand.name);
  } else if (const ptx::Symbol* symbol = symbol_in(ptx::Space::reg, operand)) {
    if (symbol->type == Type::pred) fail("a predicate is not allowed here");
    value = {word_of(operand.symbol, 0), symbol->size == 8 ? word_of(operand.symbol, 1) : kZero};
  } else if (operand.kind == Kind::symbol) {
    value = address_of(operand.symbol);
    if (operand.value != 0) value = add(true, value, Pair::literal(operand.value));
  } else if (operand.kind == Kind::function && module_.find_function(operand.name) != nullptr) {
    value = Pair::literal(lower::address_of(module_, *module_.find_function(operand.name)));
  } else {
    fail("an operand is not a value");
  }
  return is_wide(type) ? value : Pair{value.low};
}

Pair Translator::read_extended(const ptx::Operand& operand, Type type) {
  const Pair value = read(operand, type);
  return {extend(value.low, bits_of(type), is_signed(type)), value.high};
}

Value Translator::read_predicate(const ptx::Operand& operand) {
  if (operand.kind == Kind::special && operand.name == "%is_explicit_cluster") {
    return compare(Opcode::compare_u32, extra_word(exec::kHasExplicitCluster), kZero,
                   operand.negated ? exec::kEqual : exec::kGreater);
  }
  const ptx::Symbol* symbol = symbol_in(ptx::Space::reg, operand);
  if (operand.kind != Kind::integer && (symbol == nullptr || symbol->type != Type::pred)) {
    fail("an operand is not a predicate");
  }
  const Value value = symbol != nullptr ? word_of(operand.symbol, 0) : Value::truth(operand.value != 0);
  return operand.negated ? !value : value;
}

u32 Translator::read_literal(const ptx::Operand& operand) const {
  if (operand.kind != Kind::integer) fail("an operand must be a number");
  return operand.value;
}

void Translator::write(const ptx::Operand& operand, Type type, Pair value) {
  if (operand.kind == Kind::sink) return;
  const ptx::Symbol* symbol = symbol_in(ptx::Space::reg, operand);
  if (symbol == nullptr || symbol->type == Type::pred) fail("the result must go to a register");
  if (symbol->size > ptx::size_of(type)) value.low = extend(value.low, bits_of(type), is_signed(type));
  if (symbol->size == 8 && !is_wide(type)) value = widen(value.low, is_signed(type));
  // The high word may be the destination's own low word, which is about to change.
  if (symbol->size == 8 && value.high == word_of(operand.symbol, 0))
    value.high = word(Opcode::move, {value.high});
  set_word_of(operand.symbol, 0, value.low);
  if (symbol->size == 8) set_word_of(operand.symbol, 1, value.high);
}

void Translator::write_predicate(const ptx::Operand& operand, Value value) {
  if (operand.kind == Kind::sink) return;
  const ptx::Symbol* symbol = symbol_in(ptx::Space::reg, operand);
  if (symbol == nullptr || symbol->type != Type::pred || operand.negated)
    fail("the result must go to a predicate");
  set_word_of(operand.symbol, 0, value);
}

std::span<const ptx::Operand> Translator::elements(const ptx::Operand& operand, std::size_t count) const {
  const auto parts = operand.kind == Kind::vector ? std::span(operand.parts) : std::span(&operand, 1);
  if (parts.size() != count) fail("an operand must have " + std::to_string(count) + " elements");
  return parts;
}

}  // namespace warpsim::lower
