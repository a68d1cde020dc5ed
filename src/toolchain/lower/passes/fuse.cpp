// Runs the rules of fusion.hpp, and has those for floats and offsets.
#include <algorithm>

#include "lower/passes/fusion.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// How many of an operation's sources, from the first on, are floats' words, and how many words each has.
struct FloatSources {
  unsigned words = 0, width = 1;

  /// A double's sign is in its second word.
  bool holds_sign(unsigned source) const { return source < words && source % width == width - 1; }
};

FloatSources float_sources(Opcode opcode) {
  const auto within = [opcode](Opcode first, Opcode last) { return opcode >= first && opcode <= last; };
  if (opcode == Opcode::compare_f32 || opcode == Opcode::round_f32) return {2, 1};
  if (opcode == Opcode::compare_f64) return {4, 2};
  if (within(Opcode::add_f32, Opcode::tanh_approx_f32) || within(Opcode::f32_to_s32, Opcode::f32_to_u64))
    return {3, 1};
  return within(Opcode::add_f64, Opcode::rcp_approx_f64) ? FloatSources{6, 2} : FloatSources{};
}

void fold_signs(const Fusion& f, Inst& inst) {
  constexpr u32 kSignBit = 0x8000'0000;
  const FloatSources floats = float_sources(inst.opcode);
  for (unsigned i = 0; i < inst.sources.size(); ++i) {
    Value& source = inst.sources[i];
    const Inst* inner = f.definitions().of(source);
    if (!floats.holds_sign(i) || inner == nullptr || inner->sources.empty()) continue;
    Value folded = inner->sources[0];
    Qualifiers asked = inner->qualifiers;
    if (inst.qualifiers.flush_sources) asked.flush_sources = asked.flush_result = false;
    if (inner->opcode == Opcode::bit_xor && inner->sources[1].is(kSignBit)) {
      folded.negated = true;
    } else if (inner->opcode == Opcode::bit_and && inner->sources[1].is(~kSignBit)) {
      folded.absolute = true;
    } else if (inner->opcode != Opcode::copy_f32 || asked != Qualifiers{} || floats.width != 1) {
      continue;
    }
    source = {folded.kind, source.negated != (folded.negated && !source.absolute),
              source.absolute || folded.absolute, folded.id};
  }
}

void fuse_saturation(const Fusion& f, Inst& inst) {
  const Inst* inner = f.private_definition(inst.sources[0]);
  if (inner == nullptr || !has_trait(inner->opcode, exec::kSaturable)) return;
  if (inst.qualifiers != Qualifiers{.saturate = true} || inst.sources[0] != Value::reg(inner->results[0]))
    return;
  inst = {inner->opcode, inst.results, inner->sources, inner->qualifiers, inst.origin};
  inst.qualifiers.saturate = true;
}

void fold_offset(const Fusion& f, Inst& inst) {
  // A copy has a second address, whose offset is its control.
  const Inst* second =
      inst.opcode == Opcode::copy_async ? f.definitions().of(inst.sources[2], Opcode::add) : nullptr;
  if (second != nullptr && second->sources[1].is_literal()) {
    inst.qualifiers.control += second->sources[1].id;
    inst.sources[2] = second->sources[0];
  }
  const bool wide = exec::address_words(inst.qualifiers.space) == 2;
  const Inst* sum = wide ? f.definitions().of(inst.pair(0), Opcode::add64)
                         : f.definitions().of(inst.sources[0], Opcode::add);
  if (sum == nullptr || !(wide ? sum->pair(2).is_literal() : sum->sources[1].is_literal())) return;
  if (add_offset(inst, wide ? static_cast<i64>(sum->pair(2).bits()) : static_cast<i32>(sum->sources[1].id)))
    std::copy_n(sum->sources.begin(), wide ? 2 : 1, inst.sources.begin());
}

}  // namespace

Value Fusion::prepend(const Inst& outer, Opcode opcode, const Sources& sources, Recipe recipe) {
  const Reg result = function_.add_register();
  prepended_.emplace_back(&outer, Inst{opcode, {result}, sources, {}, outer.origin});
  prepended_.back().second.recipe = recipe;
  return Value::reg(result);
}

void Fusion::set_recipe(const Inst& inner, Recipe recipe) {
  std::vector<Inst>& code = function_.blocks[block_].code;
  code[&inner - code.data()].recipe = recipe;
}

void Fusion::visit(Inst& inst) {
  fold_signs(*this, inst);
  switch (inst.opcode) {
    case Opcode::add:
    case Opcode::sub: return fuse_sum(*this, inst);
    case Opcode::add64: return fuse_sum64(*this, inst);
    case Opcode::sub64: return share_carries(*this, inst, inst.pair(0));
    case Opcode::min_s:
    case Opcode::min_u:
    case Opcode::max_s:
    case Opcode::max_u: return fuse_min_max(*this, inst);
    case Opcode::bit_and:
    case Opcode::bit_or:
    case Opcode::bit_xor: return fuse_logic(*this, inst);
    case Opcode::compare_s32:
    case Opcode::compare_u32: return fuse_bit_test(*this, inst);
    case Opcode::predicate_logic: return fuse_comparison(*this, inst);
    case Opcode::select: return fuse_choice(*this, inst);
    case Opcode::fma_f16x2:
    case Opcode::fma_bf16x2: return fold_half_modifiers(*this, inst);
    case Opcode::f16_to_f32:
    case Opcode::permute: return fuse_halves(*this, inst);
    case Opcode::copy_f32: return fuse_saturation(*this, inst);
    default: return;
  }
}

void Fusion::run() {
  // Offsets go first, while the additions that hold them are still plain.
  for (Block& block : function_.blocks) {
    for (Inst& inst : block.code) {
      if (inst.qualifiers.size != 0) fold_offset(*this, inst);
    }
  }
  for (block_ = 0; block_ < function_.blocks.size(); ++block_) {
    for (Inst& inst : function_.blocks[block_].code) visit(inst);
  }
  auto next = prepended_.begin();
  for (Block& block : function_.blocks) {
    if (next == prepended_.end()) break;
    std::vector<Inst> code;
    for (const Inst& inst : block.code) {
      for (; next != prepended_.end() && next->first == &inst; ++next) code.push_back(next->second);
      code.push_back(inst);
    }
    block.code = std::move(code);
  }
}

void fuse(Function& function) { Fusion(function).run(); }

}  // namespace warpsim::lower
