// The instructions on halves can take either half of a source and change its signs, and the one that narrows
// has room for two.
#include "exec/small_float.hpp"
#include "lower/passes/fusion.hpp"

namespace warpsim::lower {

void fuse_halves(const Fusion& f, Inst& inst) {
  if (inst.opcode == Opcode::f16_to_f32) {
    const Inst* shift = f.definitions().of(inst.sources[0], Opcode::shift_right_u);
    if (shift != nullptr && shift->sources[1].is(16) && inst.qualifiers.control == 0)
      rewrite(inst, inst.opcode, {shift->sources[0]}, 16);
    return;
  }
  const Inst* low = f.definitions().of(inst.sources[0], Opcode::narrow_pair);
  const Inst* high = f.definitions().of(inst.sources[1], Opcode::narrow_pair);
  if (low == nullptr || high == nullptr || !inst.sources[2].is(0x5410) || low->qualifiers != high->qualifiers)
    return;
  if (exec::format_in(low->qualifiers.control).bits() == 16 && low->recipe.empty())
    rewrite(inst, Opcode::narrow_pair, {high->sources[1], low->sources[1]}, low->qualifiers.control);
}

void fold_half_modifiers(const Fusion& f, Inst& inst) {
  for (unsigned i = 0; i < inst.sources.size(); ++i) {
    Value& source = inst.sources[i];
    const auto fold = [&](Opcode opcode, const Sources& others, exec::HalfModifier modifier) {
      const Inst* inner = f.definitions().of(source, opcode);
      if (inner == nullptr || !std::equal(others.begin(), others.end(), inner->sources.begin() + 1)) return;
      source = inner->sources[0];
      inst.qualifiers.control ^= u32{modifier} << exec::modifiers_place(i);
    };
    fold(Opcode::bit_xor, {Value::literal(exec::kHalfSigns)}, exec::kFlipSigns);
    fold(Opcode::bit_and, {Value::literal(~exec::kHalfSigns)}, exec::kClearSigns);
    if (const Inst* pair = f.definitions().of(source, Opcode::permute))
      fold(Opcode::permute, {pair->sources[0], Value::literal(0x5410)}, exec::kSpreadLowHalf);
    fold(Opcode::shift_right_u, {Value::literal(16)}, exec::kTakeHighHalf);
  }
}

}  // namespace warpsim::lower
