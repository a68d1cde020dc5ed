// Logic, shifts and bit fields.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

Pair bitwise(Translator& t, Opcode opcode, Type type, Pair a, Pair b) {
  const Value low = t.word(opcode, {a.low, b.low});
  return {low, is_wide(type) ? t.word(opcode, {a.high, b.high}) : kZero};
}

template <Opcode kOpcode, u32 kTable>
void translate_logic(Translator& t, Statement& s) {
  if (s.take("pred")) {
    const Sources sources{t.read_predicate(s[1]), t.read_predicate(s[2]), kTrue};
    return t.write_predicate(s[0], t.predicate(Opcode::predicate_logic, sources, {.control = kTable}));
  }
  const Type type = s.take_type();
  t.write(s[0], type, bitwise(t, kOpcode, type, t.read(s[1], type), t.read(s[2], type)));
}

void translate_not(Translator& t, Statement& s) {
  if (s.take("pred")) return t.write_predicate(s[0], !t.read_predicate(s[1]));
  const Type type = s.take_type();
  t.write(s[0], type, bitwise(t, Opcode::bit_xor, type, t.read(s[1], type), Pair::literal(~u64{0})));
}

void translate_cnot(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Pair a = t.read_extended(s[1], type);
  const Value is_zero =
      t.compare(Opcode::compare_u32, t.word(Opcode::bit_or, {a.low, a.high}), kZero, exec::kEqual);
  t.write(s[0], type, t.select(false, Pair::literal(1), {}, is_zero));
}

void translate_lop3(Translator& t, Statement& s) {
  s.take_one({"b32"});
  const Sources sources{t.read_word(s[1]), t.read_word(s[2]), t.read_word(s[3])};
  t.write(s[0], Type::b32, {t.word(Opcode::logic3, sources, {.control = t.read_literal(s[4]) & 0xff})});
}

constexpr Qualifiers kClampedCount{.control = ~0U};

// A 64-bit shift by a constant becomes an operation for each word, so that an unused word costs nothing.

void translate_shl(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Pair a = t.read(s[1], type);
  const Value count = t.read_word(s[2]);
  if (is_wide(type) && !count.is_literal())
    return t.write(s[0], type, t.wide(Opcode::shift_left64, {a.low, a.high, count}));
  Pair result{t.word(Opcode::shift_left, {a.low, count})};
  if (is_wide(type)) {
    result.high = count.id < 32 ? t.word(Opcode::funnel_left, {a.low, a.high, count}, kClampedCount)
                                : t.word(Opcode::shift_left, {a.low, Value::literal(count.id - 32)});
  }
  t.write(s[0], type, result);
}

void translate_shr(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Pair a = t.read_extended(s[1], type);
  const Value count = t.read_word(s[2]);
  const Opcode shift = is_signed(type) ? Opcode::shift_right_s : Opcode::shift_right_u;
  if (!is_wide(type)) return t.write(s[0], type, {t.word(shift, {a.low, count})});
  if (!count.is_literal()) {
    const Opcode whole = is_signed(type) ? Opcode::shift_right64_s : Opcode::shift_right64_u;
    return t.write(s[0], type, t.wide(whole, {a.low, a.high, count}));
  }
  const Value low = count.id < 32 ? t.word(Opcode::funnel_right, {a.low, a.high, count}, kClampedCount)
                                  : t.word(shift, {a.high, Value::literal(count.id - 32)});
  t.write(s[0], type, {low, t.word(shift, {a.high, count})});
}

void translate_shf(Translator& t, Statement& s) {
  s.take_one({"b32"});
  const Opcode opcode = s.take_one({"l", "r"}) == 0 ? Opcode::funnel_left : Opcode::funnel_right;
  const Qualifiers qualifiers =
      s.take_one({"clamp", "wrap"}) == 0 ? kClampedCount : Qualifiers{.control = 31};
  t.write(s[0], Type::b32,
          {t.word(opcode, {t.read_word(s[1]), t.read_word(s[2]), t.read_word(s[3])}, qualifiers)});
}

void translate_bfe(Translator& t, Statement& s) {
  const Type type = s.take_type();
  Sources sources = flatten(is_wide(type), {t.read(s[1], type)});
  const Value start = t.read_word(s[2]);
  const Value length = t.read_word(s[3]);
  if (!is_wide(type) && start.is_literal() && start.id < 32 && start.id % 8 == 0 &&
      (length.is(8) || (length.is(16) && start.id <= 16))) {
    return t.write(s[0], type, {t.extract(sources[0], start.id, length.id, is_signed(type))});
  }
  sources.insert(sources.end(), {start, length});
  const Opcode narrow = is_signed(type) ? Opcode::extract_s : Opcode::extract_u;
  const Opcode wide = is_signed(type) ? Opcode::extract64_s : Opcode::extract64_u;
  t.write(s[0], type, t.sized(is_wide(type), is_wide(type) ? wide : narrow, sources));
}

void translate_bfi(Translator& t, Statement& s) {
  const Type type = s.take_type();
  Sources sources = flatten(is_wide(type), {t.read(s[1], type), t.read(s[2], type)});
  sources.insert(sources.end(), {t.read_word(s[3]), t.read_word(s[4])});
  t.write(s[0], type, t.sized(is_wide(type), is_wide(type) ? Opcode::insert64 : Opcode::insert, sources));
}

/// A count of bits, brought within 32 by .wrap or .clamp.
Value bit_count(Translator& t, const ptx::Operand& operand, bool wraps) {
  return t.word(wraps ? Opcode::bit_and : Opcode::min_u,
                {t.read_word(operand), Value::literal(wraps ? 31 : 32)});
}

void translate_bmsk(Translator& t, Statement& s) {
  s.take_one({"b32"});
  const bool wraps = s.take_one({"clamp", "wrap"}) == 1;
  const Sources sources{Value::literal(~0U), kZero, bit_count(t, s[1], wraps), bit_count(t, s[2], wraps)};
  t.write(s[0], Type::b32, {t.word(Opcode::insert, sources)});
}

void translate_szext(Translator& t, Statement& s) {
  const Opcode opcode = s.take_one({"u32", "s32"}) == 0 ? Opcode::extract_u : Opcode::extract_s;
  const Sources sources{t.read_word(s[1]), kZero, bit_count(t, s[2], s.take_one({"clamp", "wrap"}) == 1)};
  t.write(s[0], Type::b32, {t.word(opcode, sources)});
}

void translate_prmt(Translator& t, Statement& s) {
  // For each mode, the selectors that the low two bits of the third operand choose from.
  constexpr std::array<u64, 6> kSelectors{0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                          0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                          0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  s.take_one({"b32"});
  Value selector = t.read_word(s[3]);
  if (const auto mode = s.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
    const Pair table = Pair::literal(kSelectors[*mode]);
    const Value shift = t.word(Opcode::shift_left, {t.extend(selector, 2, false), Value::literal(4)});
    selector = t.wide(Opcode::shift_right64_u, {table.low, table.high, shift}).low;
  }
  t.write(s[0], Type::b32, {t.word(Opcode::permute, {t.read_word(s[1]), t.read_word(s[2]), selector})});
}

void translate_popc(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Pair a = t.read(s[1], type);
  Value count = t.word(Opcode::count_ones, {a.low});
  if (is_wide(type)) count = t.word(Opcode::add, {count, t.word(Opcode::count_ones, {a.high})});
  t.write(s[0], Type::u32, {count});
}

Value count_leading_zeros(Translator& t, Type type, Pair a) {
  if (!is_wide(type)) return t.word(Opcode::leading_zeros, {a.low});
  const Value high_is_zero = t.compare(Opcode::compare_u32, a.high, kZero, exec::kEqual);
  const Value zeros = t.word(Opcode::leading_zeros, {t.word(Opcode::select, {a.low, a.high, high_is_zero})});
  return t.word(Opcode::add, {zeros, t.word(Opcode::select, {Value::literal(32), kZero, high_is_zero})});
}

void translate_clz(Translator& t, Statement& s) {
  const Type type = s.take_type();
  t.write(s[0], Type::u32, {count_leading_zeros(t, type, t.read(s[1], type))});
}

void translate_bfind(Translator& t, Statement& s) {
  const Type type = s.take_type();
  Pair a = t.read(s[1], type);
  if (is_signed(type)) {
    const Value sign = t.widen(is_wide(type) ? a.high : a.low, true).high;
    a = bitwise(t, Opcode::bit_xor, type, a, {sign, sign});
  }
  const bool from_top = s.take("shiftamt");
  if (!is_wide(type))
    return t.write(s[0], Type::u32, {t.word(Opcode::highest_bit, {a.low}, {.control = from_top ? 31U : 0})});
  const Value zeros = count_leading_zeros(t, type, a);
  if (!from_top) return t.write(s[0], Type::u32, {t.word(Opcode::sub, {Value::literal(63), zeros})});
  const Value none = t.compare(Opcode::compare_u32, zeros, Value::literal(64), exec::kEqual);
  t.write(s[0], Type::u32, {t.word(Opcode::select, {Value::literal(~0U), zeros, none})});
}

void translate_brev(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Pair a = t.read(s[1], type);
  const Value low = t.word(Opcode::reverse_bits, {a.low});
  t.write(s[0], type, is_wide(type) ? Pair{t.word(Opcode::reverse_bits, {a.high}), low} : Pair{low});
}

constexpr std::array kBitRules{
    Rule{"shl", translate_shl},
    Rule{"shr", translate_shr},
    Rule{"and", translate_logic<Opcode::bit_and, kTableA & kTableB>},
    Rule{"or", translate_logic<Opcode::bit_or, kTableA | kTableB>},
    Rule{"xor", translate_logic<Opcode::bit_xor, kTableA ^ kTableB>},
    Rule{"not", translate_not},
    Rule{"cnot", translate_cnot},
    Rule{"lop3", translate_lop3},
    Rule{"shf", translate_shf},
    Rule{"bfe", translate_bfe},
    Rule{"bfi", translate_bfi},
    Rule{"bmsk", translate_bmsk},
    Rule{"szext", translate_szext},
    Rule{"prmt", translate_prmt},
    Rule{"popc", translate_popc},
    Rule{"clz", translate_clz},
    Rule{"bfind", translate_bfind},
    Rule{"brev", translate_brev},
};

}  // namespace

Rules bit_rules() { return kBitRules; }

}  // namespace warpsim::lower
