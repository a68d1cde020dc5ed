// Comparison and selection.
#include <bit>

#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

using exec::kEqual;
using exec::kGreater;
using exec::kLess;
using exec::kUnordered;

constexpr u32 kAnyRelation = kLess | kEqual | kGreater | kUnordered;

/// The comparison of set and setp, ready to be made with any relations.
class Comparison {
 public:
  Comparison(Translator& t, Statement& s, Type type, u32 yes = ~0U) : t_(t) {
    // Each of these names is in the place, from 1, of the set of relations that it stands for.
    const auto named = s.take_any(
        {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
    relations_ = 1 + (named ? *named : s.take_one({"lo", "", "ls", "hi", "", "hs"}));
    const bool sign = is_signed(type) && named;
    if (is_half(type)) {
      opcode_ = Opcode::compare_u32;
      const Qualifiers halves{.control = half_control(format_of(type), take_half_flags(s), relations_)};
      halves_ =
          t.word(Opcode::compare_halves, {t.read_word(s[1]), t.read_word(s[2]), Value::literal(yes)}, halves);
      relations_ = kLess | kGreater;
    } else if (is_float(type)) {
      opcode_ = is_wide(type) ? Opcode::compare_f64 : Opcode::compare_f32;
      qualifiers_.flush_sources = s.take("ftz") && !is_wide(type);
    } else if (is_wide(type)) {
      opcode_ = sign ? Opcode::compare_s64 : Opcode::compare_u64;
    } else {
      opcode_ = sign ? Opcode::compare_s32 : Opcode::compare_u32;
    }
    sources_ = halves_ ? Sources{kZero, kZero}
                       : flatten(is_wide(type), {t.read_extended(s[1], type), t.read_extended(s[2], type)});
    const auto combine = s.take_any({"and", "or", "xor"});
    qualifiers_.combine = static_cast<exec::Combine>(combine.value_or(0));
    sources_.push_back(combine ? t.read_predicate(s[3]) : kTrue);
  }

  /// Of 16-bit floats: `yes` in each half for which the relation holds.
  std::optional<Value> halves() const { return halves_; }

  /// `shift` says which of a pair.
  Value make(bool inverted, unsigned shift = 0) {
    if (halves_) sources_[0] = t_.word(Opcode::bit_and, {*halves_, Value::literal(0xffffU << shift)});
    qualifiers_.control = inverted ? relations_ ^ kAnyRelation : relations_;
    return t_.predicate(opcode_, sources_, qualifiers_);
  }

 private:
  Translator& t_;
  Opcode opcode_;
  Sources sources_;
  Qualifiers qualifiers_;
  u32 relations_;
  std::optional<Value> halves_;
};

bool is_pair(Type type) { return is_half(type) && bits_of(type) == 32; }

void translate_setp(Translator& t, Statement& s) {
  const Type type = s.take_type();
  Comparison comparison(t, s, type);
  const Value holds = comparison.make(false);
  if (s[0].kind != ptx::Operand::Kind::pair) return t.write_predicate(s[0], holds);
  t.write_predicate(s[0].parts[1], is_pair(type) ? comparison.make(false, 16) : comparison.make(true));
  t.write_predicate(s[0].parts[0], holds);
}

void translate_set(Translator& t, Statement& s) {
  const Type result = s.take_type(), type = s.take_type();
  const u32 yes = is_half(result)       ? format_of(result).one() * 0x1'0001
                  : result == Type::f32 ? std::bit_cast<u32>(1.0F)
                                        : ~0U;
  const bool is_direct = s.operand_count() == 3 && bits_of(result) == bits_of(type);
  Comparison comparison(t, s, type, is_direct ? yes : ~0U);
  s.ignore({"ftz"});
  const auto choose = [&](unsigned shift) {
    return t.select(false, Pair::literal(yes), {}, comparison.make(false, shift));
  };
  if (const auto halves = comparison.halves(); halves && is_direct) return t.write(s[0], result, {*halves});
  const Pair low = choose(0);
  t.write(s[0], result, is_pair(type) ? Pair{t.insert(low.low, choose(16).low, 16, 16)} : low);
}

void translate_selp(Translator& t, Statement& s) {
  const Type type = s.take_type();
  t.write(s[0], type,
          t.select(is_wide(type), t.read(s[1], type), t.read(s[2], type), t.read_predicate(s[3])));
}

void translate_slct(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const Type tested = s.take_one({"s32", "f32"}) == 0 ? Type::s32 : Type::f32;
  const Value first =
      t.predicate(tested == Type::f32 ? Opcode::compare_f32 : Opcode::compare_s32,
                  {t.read(s[3], tested).low, kZero, kTrue},
                  {.control = kEqual | kGreater, .flush_sources = tested == Type::f32 && s.take("ftz")});
  t.write(s[0], type, t.select(is_wide(type), t.read(s[1], type), t.read(s[2], type), first));
}

void translate_testp(Translator& t, Statement& s) {
  enum Test : std::uint8_t { finite, infinite, number, not_a_number, normal, subnormal };
  const auto test =
      static_cast<Test>(s.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}));
  const bool wide = s.take_one({"f32", "f64"}) == 1;
  Pair magnitude = t.read(s[1], wide ? Type::f64 : Type::f32);
  (wide ? magnitude.high : magnitude.low).absolute = true;
  const auto is = [&](u32 relations, u64 bits, Value also = kTrue) {
    Sources sources = flatten(wide, {magnitude, Pair::literal(bits)});
    sources.push_back(also);
    return t.predicate(wide ? Opcode::compare_f64 : Opcode::compare_f32, sources, {.control = relations});
  };
  const u64 infinity = wide ? u64{0x7ff} << 52 : 0xffU << 23;
  const u64 least_normal = u64{1} << (wide ? 52 : 23);
  const auto is_subnormal = [&] { return is(kLess, least_normal, is(kGreater, 0)); };
  constexpr std::array<u32, 4> kAgainstInfinity{kLess, kEqual, kLess | kEqual, kUnordered};
  // PTX counts zero as normal.
  t.write_predicate(s[0], test == subnormal ? is_subnormal()
                          : test == normal  ? is(kLess, infinity, !is_subnormal())
                                            : is(kAgainstInfinity[test], infinity));
}

constexpr std::array kCompareRules{
    Rule{"setp", translate_setp}, Rule{"selp", translate_selp},   Rule{"set", translate_set},
    Rule{"slct", translate_slct}, Rule{"testp", translate_testp},
};

}  // namespace

Rules compare_rules() { return kCompareRules; }

}  // namespace warpsim::lower
