// Moves and conversions.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

/// mov.b64 d, {a, b} and the like.
Pair pack(Translator& t, const std::vector<ptx::Operand>& parts, unsigned bits) {
  Pair whole;
  for (unsigned i = 0; i < parts.size(); ++i) {
    Value& word = i * bits < 32 ? whole.low : whole.high;
    const Type type = bits == 32 && parts[i].kind == ptx::Operand::Kind::float64 ? Type::f32 : Type::b32;
    const Value part = t.read(parts[i], type).low;
    word = i * bits % 32 == 0 ? t.word(Opcode::move, {part}) : t.insert(word, part, i * bits % 32, bits);
  }
  return whole;
}

void unpack(Translator& t, const std::vector<ptx::Operand>& parts, unsigned bits, Pair from) {
  const Pair whole{t.word(Opcode::move, {from.low}), t.word(Opcode::move, {from.high})};
  const Type type = bits == 8 ? Type::b8 : bits == 16 ? Type::b16 : Type::b32;
  for (unsigned i = 0; i < parts.size(); ++i) {
    const Value word = i * bits < 32 ? whole.low : whole.high;
    t.write(parts[i], type, {i * bits % 32 == 0 ? word : t.extract(word, i * bits % 32, bits, false)});
  }
}

/// Either side may be one register, or a vector of two or four.
void move_128_bits(Translator& t, Statement& s) {
  const auto side = [&](std::size_t index) {
    const std::size_t count = s[index].parts.size();
    if (count != 2 && count != 4) return std::pair(t.elements(s[index], 1), Type::b128);
    return std::pair(t.elements(s[index], count), count == 2 ? Type::b64 : Type::b32);
  };
  scatter_words(t, side(0).first, side(0).second, gather_words(t, side(1).first, side(1).second));
}

/// With clusters, a shared variable's address has its group's rank in it. ptxas reads that again in each
/// block that takes such an address. The entry's is part of the prologue.
void charge_shared_address(Translator& t) {
  std::vector<Inst>& code = t.block().code;
  constexpr std::size_t kEntryBlocks = 3;
  const auto place = static_cast<std::size_t>(&t.block() - t.function().blocks.data());
  if (!t.is_cuda() || t.compute_capability < 9 || place < kEntryBlocks) return;
  if (code.empty() || code[0].opcode != Opcode::filler) code.insert(code.begin(), filler("SUb", t.origin()));
}

void translate_mov(Translator& t, Statement& s) {
  if (t.symbol_in(ptx::Space::shared, s[1]) != nullptr) charge_shared_address(t);
  if (s.take("pred")) return t.write_predicate(s[0], t.read_predicate(s[1]));
  const Type type = s.take_type();
  if (type == Type::b128) return move_128_bits(t, s);
  const unsigned length = s.take_vector_length();
  const bool packs = length == 1 && s[1].kind == ptx::Operand::Kind::vector;
  const bool unpacks = length == 1 && s[0].kind == ptx::Operand::Kind::vector;
  if (!packs && !unpacks) {
    // All are read before any is written, because the two vectors may share registers.
    std::vector<Pair> values;
    for (const ptx::Operand& element : t.elements(s[1], length)) {
      const Pair value = t.read(element, type);
      values.push_back(length == 1 ? value : Pair{t.copy_of(value.low), t.copy_of(value.high)});
    }
    for (unsigned i = 0; i < length; ++i) t.write(t.elements(s[0], length)[i], type, values[i]);
    return;
  }
  const auto& parts = s[packs ? 1 : 0].parts;
  if ((parts.size() != 2 && parts.size() != 4) || parts.size() > ptx::size_of(type))
    s.fail("the vector doesn't fit");
  const unsigned bits = bits_of(type) / parts.size();
  if (packs) return t.write(s[0], type, pack(t, parts, bits));
  unpack(t, parts, bits, t.read(s[1], type));
}

/// Clamps an extended value of one integer type to the range of another.
Pair clamp_integer(Translator& t, Pair value, Type from, Type to) {
  const unsigned from_bits = bits_of(from) - is_signed(from);
  const unsigned to_bits = bits_of(to) - is_signed(to);
  const auto bound = [&](u64 limit, bool upper) {
    const Pair edge = Pair::literal(limit);
    if (!is_wide(from)) {
      const Opcode lesser = is_signed(from) ? Opcode::min_s : Opcode::min_u;
      value.low = t.word(upper ? lesser : Opcode::max_s, {value.low, edge.low});
      return;
    }
    const Value beyond = t.predicate(is_signed(from) ? Opcode::compare_s64 : Opcode::compare_u64,
                                     {value.low, value.high, edge.low, edge.high, kTrue},
                                     {.control = upper ? exec::kGreater : exec::kLess});
    value = t.select(true, edge, value, beyond);
  };
  if (to_bits < from_bits) bound((u64{1} << to_bits) - 1, true);
  if (is_signed(from) && !is_signed(to)) bound(0, false);
  if (is_signed(from) && is_signed(to) && to_bits < from_bits) bound(~u64{0} << to_bits, false);
  return value;
}

Pair integer_to_integer(Translator& t, Pair value, Type from, Type to, bool saturate) {
  if (saturate) value = clamp_integer(t, value, from, to);
  return is_wide(to) && !is_wide(from) ? t.widen(value.low, is_signed(from)) : value;
}

/// The opcodes for s32, u32, s64 and u64.
using ByInteger = std::array<Opcode, 4>;
constexpr ByInteger kFromF32{Opcode::f32_to_s32, Opcode::f32_to_u32, Opcode::f32_to_s64, Opcode::f32_to_u64};
constexpr ByInteger kFromF64{Opcode::f64_to_s32, Opcode::f64_to_u32, Opcode::f64_to_s64, Opcode::f64_to_u64};
constexpr ByInteger kToF32{Opcode::s32_to_f32, Opcode::u32_to_f32, Opcode::s64_to_f32, Opcode::u64_to_f32};
constexpr ByInteger kToF64{Opcode::s32_to_f64, Opcode::u32_to_f64, Opcode::s64_to_f64, Opcode::u64_to_f64};

Opcode for_integer(const ByInteger& opcodes, Type type) {
  return opcodes[2 * is_wide(type) + !is_signed(type)];
}

Pair float_to_integer(Translator& t, Pair value, Type from, Type to, const Qualifiers& qualifiers) {
  const Opcode opcode = for_integer(is_wide(from) ? kFromF64 : kFromF32, to);
  const Pair whole = t.sized(is_wide(to), opcode, flatten(is_wide(from), {value}), qualifiers);
  if (bits_of(to) >= 32) return whole;
  const Pair clamped = clamp_integer(t, whole, is_signed(to) ? Type::s32 : Type::u32, to);
  if (is_signed(to) || !is_wide(from)) return clamped;
  // A double NaN gives only the top bit, at every width.
  const Value is_nan = t.predicate(Opcode::compare_f64, {value.low, value.high, kZero, kZero, kTrue},
                                   {.control = exec::kUnordered});
  return t.select(false, Pair::literal(1U << (bits_of(to) - 1)), clamped, is_nan);
}

Pair float_to_float(Translator& t, Pair value, Type from, Type to, const Qualifiers& qualifiers) {
  const Sources sources = flatten(is_wide(from), {value});
  if (is_half(to) && is_wide(from)) {
    const u32 control = half_control(format_of(to), 0, static_cast<u32>(qualifiers.rounding));
    return {t.word(Opcode::narrow_f64, sources, {.control = control})};
  }
  if (is_half(to)) {
    if (qualifiers.flush_sources) value.low = t.word(Opcode::copy_f32, sources, {.flush_sources = true});
    return {narrow(t, kZero, value.low, to, qualifiers.rounding)};
  }
  if (to == Type::f32)
    return {t.word(is_wide(from) ? Opcode::f64_to_f32 : Opcode::copy_f32, sources, qualifiers)};
  return is_wide(from) ? value : t.wide(Opcode::f32_to_f64, sources, qualifiers);
}

/// To [0, 1], and a NaN to 0.
Pair saturate_float(Translator& t, Pair value, Type type) {
  if (!is_wide(type)) return {t.word(Opcode::copy_f32, {value.low}, {.saturate = true})};
  const Pair positive = t.wide(Opcode::max_f64, flatten(true, {value, {}}));
  return t.wide(Opcode::min_f64, flatten(true, {positive, Pair::literal(std::bit_cast<u64>(1.0))}));
}

/// A double that a 16-bit float can be rounded from: exact, or else the neighbour that is odd.
Pair integer_to_odd_double(Translator& t, Pair value, Type from) {
  const auto rounded = [&](exec::Rounding rounding) {
    return t.wide(for_integer(kToF64, from), flatten(is_wide(from), {value}), {.rounding = rounding});
  };
  if (!is_wide(from)) return rounded(exec::Rounding::nearest);
  const Pair below = rounded(exec::Rounding::down);
  const Value last_bit = t.word(Opcode::bit_and, {below.low, Value::literal(1)});
  return t.select(true, rounded(exec::Rounding::up), below,
                  t.compare(Opcode::compare_u32, last_bit, kZero, exec::kEqual));
}

void translate_cvt(Translator& t, Statement& s) {
  if (convert_packed(t, s)) return;
  const Type to = s.take_type();
  Type from = s.take_type();
  const bool saturate = s.take("sat");
  Pair value = is_float(from) ? t.read(s[1], from) : t.read_extended(s[1], from);
  if (is_integer(from) && is_integer(to))
    return t.write(s[0], to, integer_to_integer(t, value, from, to, saturate));

  const auto to_whole = s.take_any({"rni", "rmi", "rpi", "rzi"});
  const bool flush = s.take("ftz");
  Qualifiers qualifiers{.rounding = to_whole ? static_cast<exec::Rounding>(*to_whole) : take_rounding(s),
                        .flush_sources = flush && from == Type::f32 && to != Type::f16};
  if (is_half(from)) {
    value = {half_to_f32(t, value.low, from)};
    from = Type::f32;
  }
  if (is_integer(to)) return t.write(s[0], to, float_to_integer(t, value, from, to, qualifiers));

  bool converted = false;
  if (is_integer(from) && to == Type::bf16) {
    value = integer_to_odd_double(t, value, from);
    from = Type::f64;
  } else if (is_integer(from)) {
    // A half is rounded from a float, which is exact wherever the half is finite.
    const Opcode opcode = for_integer(is_wide(to) ? kToF64 : kToF32, from);
    value = t.sized(is_wide(to), opcode, flatten(is_wide(from), {value}), qualifiers);
    // The ALU takes only whole words, and has two roundings.
    const bool is_directed =
        qualifiers.rounding == exec::Rounding::up || qualifiers.rounding == exec::Rounding::down;
    if (!is_wide(to) && !is_wide(from) &&
        (is_directed || is_half(to) || (is_signed(from) && bits_of(from) < 32)))
      t.block().code.back().recipe = "X";
    from = is_wide(to) ? Type::f64 : Type::f32;
    converted = from == to;
  } else if (to_whole) {
    value = t.sized(is_wide(from), is_wide(from) ? Opcode::round_f64 : Opcode::round_f32,
                    flatten(is_wide(from), {value}), qualifiers);
    converted = from == to;
  }
  if (saturate) value = saturate_float(t, value, from);
  qualifiers.flush_result = flush && to == Type::f32;
  converted |= from == to && !flush;
  t.write(s[0], to, converted ? value : float_to_float(t, value, from, to, qualifiers));
}

constexpr std::array kConvertRules{Rule{"mov", translate_mov}, Rule{"cvt", translate_cvt}};

}  // namespace

Rules convert_rules() { return kConvertRules; }

}  // namespace warpsim::lower
