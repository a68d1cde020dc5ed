// Each rule rewrites the outer operation to read the inner one's operands. The inner one is then usually
// dead.
#include <algorithm>

#include "lower/analysis/definitions.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// A bit for each of an operation's sources that holds a float's sign.
u32 sign_words(Opcode opcode) {
  const auto within = [opcode](Opcode first, Opcode last) { return opcode >= first && opcode <= last; };
  if (opcode == Opcode::compare_f32) return 0b11;
  if (opcode == Opcode::compare_f64) return 0b1010;
  if (within(Opcode::add_f32, Opcode::tanh_approx_f32) || within(Opcode::f32_to_s32, Opcode::f32_to_u64))
    return 0b111;
  return within(Opcode::add_f64, Opcode::rcp_approx_f64) ? 0b101010 : 0;
}

bool is_comparison(Opcode opcode) { return opcode >= Opcode::compare_s32 && opcode <= Opcode::compare_f64; }

class Fuser {
 public:
  explicit Fuser(Function& function) : definitions_(function) {}

  void visit(Inst& inst, BlockId block) {
    block_ = block;
    fold_signs(inst);
    switch (inst.opcode) {
      case Opcode::add:
      case Opcode::sub: return fuse_sum(inst);
      case Opcode::add64: return fuse_sum64(inst);
      case Opcode::bit_and:
      case Opcode::bit_or:
      case Opcode::bit_xor: return fuse_logic(inst);
      case Opcode::predicate_logic: return fuse_comparison(inst);
      case Opcode::copy_f32: return fuse_saturation(inst);
      case Opcode::load:
      case Opcode::store:
      case Opcode::atomic: return fold_offset(inst);
      default: return;
    }
  }

 private:
  /// The value's definition, if nothing else needs it and it is in the current block.
  const Inst* private_definition(Value value) const {
    return definitions_.block_of(value) == block_ && definitions_.uses(value.id) == 1 ? definitions_.of(value)
                                                                                      : nullptr;
  }

  static void rewrite(Inst& inst, Opcode opcode, const Sources& sources, u32 control = 0) {
    inst = {opcode, inst.results, sources, {.control = control}, inst.origin};
  }

  static bool is_small_shift(const Inst* inst) {
    return inst != nullptr && inst->sources[1].is_literal() && inst->sources[1].id - 1 < 31;
  }

  void fold_signs(Inst& inst) const {
    constexpr u32 kSignBit = 0x8000'0000;
    for (unsigned i = 0; i < inst.sources.size(); ++i) {
      Value& source = inst.sources[i];
      const Inst* inner = definitions_.of(source);
      if ((sign_words(inst.opcode) >> i & 1) == 0 || inner == nullptr || inner->sources.empty()) continue;
      Value folded = inner->sources[0];
      if (inner->opcode == Opcode::bit_xor && inner->sources[1].is(kSignBit)) {
        folded.negated = true;
      } else if (inner->opcode == Opcode::bit_and && inner->sources[1].is(~kSignBit)) {
        folded.absolute = true;
      } else if (inner->opcode != Opcode::copy_f32 || inner->details != Details{} ||
                 sign_words(inst.opcode) % 2 == 0) {
        continue;
      }
      source = {folded.kind, source.negated != (folded.negated && !source.absolute),
                source.absolute || folded.absolute, folded.id};
    }
  }

  void fuse_saturation(Inst& inst) const {
    const Inst* inner = private_definition(inst.sources[0]);
    if (inner == nullptr || inner->opcode < Opcode::add_f32 || inner->opcode > Opcode::fma_f32) return;
    if (inst.details != Details{.saturate = true} || inst.sources[0] != Value::reg(inner->results[0])) return;
    inst = {inner->opcode, inst.results, inner->sources, inner->details, inst.origin};
    inst.details.saturate = true;
  }

  void fuse_sum(Inst& inst) const {
    const bool adds = inst.opcode == Opcode::add;
    for (unsigned side = 0; adds && side < 2; ++side) {
      const Value other = inst.sources[1 - side];
      if (const Inst* shift = definitions_.of(inst.sources[side], Opcode::shift_left);
          is_small_shift(shift)) {
        return rewrite(inst, Opcode::shift_add, {shift->sources[0], other}, shift->sources[1].id);
      }
      const Inst* inner = private_definition(inst.sources[side]);
      if (inner == nullptr) continue;
      const Sources& s = inner->sources;
      if (inner->opcode == Opcode::mad && s[2].is(0)) return rewrite(inst, Opcode::mad, {s[0], s[1], other});
      if ((inner->opcode == Opcode::shift_right_s || inner->opcode == Opcode::shift_right_u) &&
          is_small_shift(inner)) {
        const bool sign = inner->opcode == Opcode::shift_right_s;
        return rewrite(inst, sign ? Opcode::shift_right_add_s : Opcode::shift_right_add_u, {s[0], other},
                       s[1].id);
      }
    }
    for (unsigned side = 0; side < 2; ++side) {
      const Inst* inner = private_definition(inst.sources[side]);
      if (inner == nullptr || (inner->opcode != Opcode::add && inner->opcode != Opcode::sub)) continue;
      u32 negate = inner->opcode == Opcode::sub ? 0b010 : 0;
      if (!adds) negate ^= side == 0 ? 0b100 : 0b011;
      return rewrite(inst, Opcode::add3, {inner->sources[0], inner->sources[1], inst.sources[1 - side]},
                     negate);
    }
  }

  /// If the pair is a word that was extended and then multiplied by 2^shift: whether it is signed.
  std::optional<bool> is_extension(Pair pair, Value word, u32 shift) const {
    if (shift == 0 && pair.high.is(0)) return false;
    const Inst* high = definitions_.of(pair.high);
    if (high == nullptr || (high->opcode != Opcode::shift_right_s && high->opcode != Opcode::shift_right_u))
      return std::nullopt;
    const bool sign = high->opcode == Opcode::shift_right_s;
    const bool matches =
        high->sources[0] == word && high->sources[1].is(shift == 0 && sign ? 31 : 32 - shift);
    return matches ? std::optional(sign) : std::nullopt;
  }

  bool fuse_scaled(Inst& inst, Pair term, Pair other) const {
    const Inst* low = definitions_.of(term.low, Opcode::shift_left);
    if (!is_small_shift(low)) return false;
    const Value word = low->sources[0];
    const u32 shift = low->sources[1].id;
    if (const auto sign = is_extension(term, word, shift); sign && shift < 31) {
      rewrite(inst, *sign ? Opcode::mad_wide_s : Opcode::mad_wide_u,
              {word, Value::literal(1U << shift), other.low, other.high});
      inst.recipe = exec::info(Opcode::shift_add64).recipe;
      return true;
    }
    const Inst* high = definitions_.of(term.high, Opcode::funnel_left);
    if (high == nullptr || high->sources[0] != word || !high->sources[2].is(shift)) return false;
    if (definitions_.uses(term.high.id) > 1) return false;
    rewrite(inst, Opcode::shift_add64, {word, high->sources[1], other.low, other.high}, shift);
    return true;
  }

  void fuse_sum64(Inst& inst) const {
    for (unsigned side = 0; side < 2; ++side) {
      const Pair term = inst.pair(2 * side);
      const Pair other = inst.pair(2 - 2 * side);
      for (const Opcode opcode : {Opcode::mad_wide_s, Opcode::mad_wide_u}) {
        const Inst* product = definitions_.of(term, opcode);
        if (product != nullptr && product->pair(2) == Pair{}) {
          return rewrite(inst, opcode, {product->sources[0], product->sources[1], other.low, other.high});
        }
      }
      if (fuse_scaled(inst, term, other)) return;
    }
    for (unsigned side = 0; side < 2; ++side) {
      const Pair term = inst.pair(2 * side);
      const Pair other = inst.pair(2 - 2 * side);
      if (other.is_literal() || !is_extension(term, term.low, 0).value_or(false)) continue;
      rewrite(inst, Opcode::mad_wide_s, {term.low, Value::literal(1), other.low, other.high});
      inst.recipe = exec::info(Opcode::shift_add64).recipe;
      return;
    }
  }

  /// The truth table of `value` over `inputs`, which grows to at most three. It looks into `inner` if given.
  static std::optional<u32> table_of(Value value, const Inst* inner, Sources& inputs) {
    if (inner == nullptr) {
      if (value.is(~0U)) return 0xff;
      const std::size_t index = std::ranges::find(inputs, value) - inputs.begin();
      if (index == 3) return std::nullopt;
      if (index == inputs.size()) inputs.push_back(value);
      return std::array{kTableA, kTableB, kTableC}[index];
    }
    std::array<u32, 3> tables{};
    for (unsigned i = 0; i < inner->sources.size(); ++i) {
      const auto table = table_of(inner->sources[i], nullptr, inputs);
      if (!table) return std::nullopt;
      tables[i] = *table;
    }
    return apply_logic(*inner, tables);
  }

  static u32 apply_logic(const Inst& inst, const std::array<u32, 3>& tables) {
    if (inst.opcode == Opcode::bit_and) return tables[0] & tables[1];
    if (inst.opcode == Opcode::bit_or) return tables[0] | tables[1];
    if (inst.opcode == Opcode::bit_xor) return tables[0] ^ tables[1];
    u32 result = 0;
    for (unsigned bit = 0; bit < 8; ++bit) {
      const u32 row = (tables[0] >> bit & 1) * 4 + (tables[1] >> bit & 1) * 2 + (tables[2] >> bit & 1);
      result |= (inst.details.control >> row & 1) << bit;
    }
    return result;
  }

  void fuse_logic(Inst& inst) const {
    const auto inner_logic = [this](Value value) {
      const Inst* inner = private_definition(value);
      return inner != nullptr && inner->opcode >= Opcode::bit_and && inner->opcode <= Opcode::logic3
                 ? inner
                 : nullptr;
    };
    const Inst* left = inner_logic(inst.sources[0]);
    const Inst* right = inner_logic(inst.sources[1]);
    for (const auto& [first, second] : {std::pair(left, right), {left, nullptr}, {nullptr, right}}) {
      if (first == nullptr && second == nullptr) continue;
      Sources inputs;
      const auto a = table_of(inst.sources[0], first, inputs);
      const auto b = table_of(inst.sources[1], second, inputs);
      if (!a || !b) continue;
      inputs.resize(3, kZero);
      return rewrite(inst, Opcode::logic3, inputs, apply_logic(inst, {*a, *b, 0}));
    }
  }

  void fuse_comparison(Inst& inst) const {
    constexpr std::array kCombines{kTableA & kTableB, kTableA | kTableB, kTableA ^ kTableB};
    const auto* const combine = std::ranges::find(kCombines, inst.details.control);
    for (unsigned side = 2; combine != kCombines.end() && side-- > 0;) {
      const Inst* inner = private_definition(inst.sources[side]);
      if (inner == nullptr || !is_comparison(inner->opcode)) continue;
      if (inner->sources.back() != kTrue || inner->details.combine != exec::Combine::both) continue;
      Inst fused{inner->opcode, inst.results, inner->sources, inner->details, inner->origin};
      fused.sources.back() = inst.sources[1 - side];
      fused.details.combine = static_cast<exec::Combine>(combine - kCombines.begin());
      if (inst.sources[side].negated) fused.details.control ^= 0xf;
      inst = fused;
      return;
    }
  }

  void fold_offset(Inst& inst) const {
    constexpr i64 kReach = 1 << 23;
    const bool wide = exec::address_words(inst.details.space) == 2;
    const Inst* sum =
        wide ? definitions_.of(inst.pair(0), Opcode::add64) : definitions_.of(inst.sources[0], Opcode::add);
    if (sum == nullptr || !(wide ? sum->pair(2).is_literal() : sum->sources[1].is_literal())) return;
    const i64 amount = wide ? static_cast<i64>(sum->pair(2).bits()) : static_cast<i32>(sum->sources[1].id);
    if (amount < -kReach - inst.details.offset || amount >= kReach - inst.details.offset) return;
    inst.details.offset += amount;
    std::copy_n(sum->sources.begin(), wide ? 2 : 1, inst.sources.begin());
  }

  Definitions definitions_;
  BlockId block_ = 0;
};

}  // namespace

void fuse(Function& function) {
  Fuser fuser(function);
  // Offsets go first, while the additions that hold them are still plain.
  for (const bool accesses : {true, false}) {
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      for (Inst& inst : function.blocks[id].code) {
        if ((inst.details.size != 0) == accesses) fuser.visit(inst, id);
      }
    }
  }
}

}  // namespace warpsim::lower
