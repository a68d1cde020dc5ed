#include "lower/translate/builder.hpp"

namespace warpsim::lower {

Sources flatten(bool is_wide, std::initializer_list<Pair> operands) {
  Sources sources;
  for (const Pair& operand : operands) {
    sources.push_back(operand.low);
    if (is_wide) sources.push_back(operand.high);
  }
  return sources;
}

Inst& Builder::append(Opcode opcode, const Sources& sources, const Qualifiers& qualifiers, unsigned results) {
  ++size_;
  Inst& inst = block().code.emplace_back(Inst{opcode, {}, sources, qualifiers, origin_});
  while (inst.results.size() < results) inst.results.push_back(function_.add_register());
  return inst;
}

Value Builder::word(Opcode opcode, const Sources& sources, const Qualifiers& qualifiers) {
  return Value::reg(append(opcode, sources, qualifiers, 1).results[0]);
}

Pair Builder::wide(Opcode opcode, const Sources& sources, const Qualifiers& qualifiers) {
  const Results& results = append(opcode, sources, qualifiers, 2).results;
  return {Value::reg(results[0]), Value::reg(results[1])};
}

Value Builder::predicate(Opcode opcode, const Sources& sources, const Qualifiers& qualifiers) {
  const Value result = word(opcode, sources, qualifiers);
  function_.is_predicate[result.id] = true;
  return result;
}

std::vector<Value> Builder::words(Opcode opcode, const Sources& sources, const Qualifiers& qualifiers) {
  std::vector<Value> values;
  for (const Reg result : append(opcode, sources, qualifiers, qualifiers.words()).results)
    values.push_back(Value::reg(result));
  return values;
}

Pair Builder::sized(bool is_wide, Opcode opcode, const Sources& sources, const Qualifiers& qualifiers) {
  return is_wide ? wide(opcode, sources, qualifiers) : Pair{word(opcode, sources, qualifiers)};
}

void Builder::assign(Reg to, Value from) {
  ++size_;
  block().code.push_back(function_.copy(to, from, origin_));
}

Value Builder::copy_of(Value value) {
  const Reg copy = function_.add_register(value.is_reg() && function_.is_predicate[value.id]);
  assign(copy, value);
  return Value::reg(copy);
}

Pair Builder::select(bool is_wide, Pair a, Pair b, Value first) {
  const Value low = word(Opcode::select, {a.low, b.low, first});
  return {low, is_wide ? word(Opcode::select, {a.high, b.high, first}) : kZero};
}

Pair Builder::add(bool is_wide, Pair a, Pair b) {
  return sized(is_wide, is_wide ? Opcode::add64 : Opcode::add, flatten(is_wide, {a, b}));
}

Pair Builder::subtract(bool is_wide, Pair a, Pair b) {
  return sized(is_wide, is_wide ? Opcode::sub64 : Opcode::sub, flatten(is_wide, {a, b}));
}

Value Builder::extend(Value value, unsigned bits, bool is_signed) {
  if (bits >= 32) return value;
  if (is_signed) return word(Opcode::sign_extend, {value}, {.control = bits});
  return word(Opcode::bit_and, {value, Value::literal((1U << bits) - 1)});
}

Pair Builder::widen(Value value, bool is_signed) {
  return {value, is_signed ? word(Opcode::shift_right_s, {value, Value::literal(31)}) : kZero};
}

Value Builder::extract(Value value, unsigned start, unsigned bits, bool is_signed) {
  if (start == 0) return extend(value, bits, is_signed);
  if (start == 16 && bits == 16) {
    return word(is_signed ? Opcode::shift_right_s : Opcode::shift_right_u, {value, Value::literal(start)});
  }
  constexpr u32 kZeroByte = 4, kSignOf = 8;
  const u32 last = (start + bits) / 8 - 1;
  u32 selector = 0;
  for (u32 byte = 0; byte < 4; ++byte) {
    selector |= (byte < bits / 8 ? start / 8 + byte : is_signed ? kSignOf | last : kZeroByte) << 4 * byte;
  }
  return word(Opcode::permute, {value, kZero, Value::literal(selector)});
}

Value Builder::insert(Value value, Value field, unsigned start, unsigned bits) {
  if (bits == 32) return field;
  u32 selector = 0;
  for (u32 byte = 0; byte < 4; ++byte) {
    const u32 within = byte - start / 8;
    selector |= (within < bits / 8 ? 4 + within : byte) << 4 * byte;
  }
  return word(Opcode::permute, {value, field, Value::literal(selector)});
}

void Builder::jump(BlockId to) {
  block().successors = {to};
  block().origin = origin_;
}

void Builder::branch(Value condition, BlockId taken, BlockId otherwise) {
  jump(taken);
  block().successors.push_back(otherwise);
  block().condition = condition;
}

}  // namespace warpsim::lower
