// Arithmetic on 16-bit floats, one to a register or two.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

using exec::kHalfSigns;

constexpr u32 kBothHalves = 0x1'0001;

Value fma_halves(Translator& t, Type type, const Sources& sources, u32 flags) {
  return t.word(is_brain_float(type) ? Opcode::fma_bf16x2 : Opcode::fma_f16x2, sources, {.control = flags});
}

void translate_half_arithmetic(Translator& t, Statement& s) {
  const bool may_contract = !s.take("rn") && t.is_cuda() && s.opcode() != "fma";
  const Type type = s.take_type();
  const Value a = t.read_word(s[1]), b = t.read_word(s[2]);
  const u32 ones = format_of(type).one() * kBothHalves;
  // Adding -0 changes no value, not even a zero's sign.
  const Sources sources = s.opcode() == "fma"   ? Sources{a, b, t.read_word(s[3])}
                          : s.opcode() == "mul" ? Sources{a, b, Value::literal(kHalfSigns)}
                          : s.opcode() == "add" ? Sources{b, Value::literal(ones), a}
                                                : Sources{b, Value::literal(ones | kHalfSigns), a};
  t.write(s[0], type,
          {fma_halves(t, type, sources, take_half_flags(s) | (may_contract ? kMayContractHalves : 0))});
}

void translate_half_sign(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const bool negates = s.opcode() == "neg";
  Value value = t.read_word(s[1]);
  if (s.take("ftz")) {
    const Value ones = Value::literal(exec::kHalf.one() * kBothHalves);
    value = fma_halves(t, type, {value, ones, Value::literal(kHalfSigns)}, exec::kFlushHalves);
  }
  const Sources sources{value, Value::literal(negates ? kHalfSigns : ~kHalfSigns)};
  t.write(s[0], type, {t.word(negates ? Opcode::bit_xor : Opcode::bit_and, sources)});
}

void translate_half_extreme(Translator& t, Statement& s) {
  s.ignore({"abs"});
  const Type type = s.take_type();
  const u32 flags = take_half_flags(s) | (s.opcode() == "max" ? exec::kGreaterHalf : 0);
  const Qualifiers qualifiers{.control = half_control(format_of(type), flags)};
  t.write(s[0], type, {t.word(Opcode::extreme_halves, {t.read_word(s[1]), t.read_word(s[2])}, qualifiers)});
}

void translate_half_function(Translator& t, Statement& s) {
  s.ignore({"approx"});
  const Type type = s.take_type();
  const Qualifiers qualifiers{.control =
                                  half_control(format_of(type), take_half_flags(s), s.opcode() == "tanh")};
  const Value result = t.word(Opcode::function_of_halves, {t.read_word(s[1])}, qualifiers);
  if (bits_of(type) == 16) t.block().code.back().recipe = "X";
  t.write(s[0], type, {result});
}

constexpr std::array kHalfRules{
    Rule{"add", translate_half_arithmetic}, Rule{"sub", translate_half_arithmetic},
    Rule{"mul", translate_half_arithmetic}, Rule{"fma", translate_half_arithmetic},
    Rule{"neg", translate_half_sign},       Rule{"abs", translate_half_sign},
    Rule{"min", translate_half_extreme},    Rule{"max", translate_half_extreme},
    Rule{"ex2", translate_half_function},   Rule{"tanh", translate_half_function},
};

}  // namespace

exec::SmallFloat format_of(Type type) {
  if (type == Type::tf32) return exec::kTensorFloat;
  if (type == Type::e4m3x2) return exec::kE4m3;
  if (type == Type::e5m2x2) return exec::kE5m2;
  return is_brain_float(type) ? exec::kBrainFloat : exec::kHalf;
}

u32 take_half_flags(Statement& s) {
  using enum exec::HalfFlag;
  constexpr std::array<std::pair<std::string_view, u32>, 7> kFlags{{{"ftz", kFlushHalves},
                                                                    {"sat", kSaturateHalves},
                                                                    {"relu", kRectify},
                                                                    {"satfinite", kStayFinite},
                                                                    {"oob", kZeroIfFilled},
                                                                    {"NaN", kKeepNan},
                                                                    {"xorsign", kCombineSigns}}};
  u32 flags = 0;
  for (const auto& [modifier, flag] : kFlags) flags |= s.take(modifier) ? flag : 0;
  return flags;
}

Rules half_rules() { return kHalfRules; }

}  // namespace warpsim::lower
