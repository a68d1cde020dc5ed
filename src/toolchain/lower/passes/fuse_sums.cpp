// Additions that the hardware does as part of a shift, a product, another addition or a minimum.
#include <algorithm>

#include "lower/passes/fusion.hpp"

namespace warpsim::lower {
namespace {

/// How far a funnel shift by a literal moves its high word up.
std::optional<u32> left_shift_of(const Inst& inst) {
  if (inst.opcode != Opcode::funnel_left && inst.opcode != Opcode::funnel_right) return std::nullopt;
  const Value count = inst.sources[2];
  if (!count.is_literal() || count.id == 0 || count.id >= 32) return std::nullopt;
  return inst.opcode == Opcode::funnel_left ? count.id : 32 - count.id;
}

/// If the pair is a word that was extended and then multiplied by 2^shift: whether it is signed.
std::optional<bool> is_extension(const Fusion& f, Pair pair, Value word, u32 shift) {
  if (shift == 0 && pair.high.is(0)) return false;
  const Inst* high = f.definitions().of(pair.high);
  if (high == nullptr || (high->opcode != Opcode::shift_right_s && high->opcode != Opcode::shift_right_u))
    return std::nullopt;
  const bool sign = high->opcode == Opcode::shift_right_s;
  const bool matches = high->sources[0] == word && high->sources[1].is(shift == 0 && sign ? 31 : 32 - shift);
  return matches ? std::optional(sign) : std::nullopt;
}

/// The word that a pair's low half shifts, and how far. If that word was shifted too, `simplify` has joined
/// the two shifts, but the high half still reads it.
std::pair<Value, u32> scaled_word(const Fusion& f, const Inst& low, Value high) {
  const Inst* sign = f.definitions().of(high, Opcode::shift_right_s);
  const Inst* first = sign == nullptr ? nullptr : f.definitions().of(sign->sources[0], Opcode::shift_left);
  if (is_small_shift(first) && first->sources[0] == low.sources[0] &&
      first->sources[1].id < low.sources[1].id)
    return {sign->sources[0], low.sources[1].id - first->sources[1].id};
  return {low.sources[0], low.sources[1].id};
}

bool fuse_scaled(const Fusion& f, Inst& inst, Pair term, Pair other) {
  const Inst* low = f.definitions().of(term.low, Opcode::shift_left);
  if (!is_small_shift(low)) return false;
  const auto [word, shift] = scaled_word(f, *low, term.high);
  if (const auto sign = is_extension(f, term, word, shift); sign && shift < 31) {
    rewrite(inst, *sign ? Opcode::mad_wide_s : Opcode::mad_wide_u,
            {word, Value::literal(1U << shift), other.low, other.high});
    // A stride from a parameter or from before a loop is a wide multiplication. Otherwise it is shifts, and
    // one more for the sign.
    if (word.is_reg() && f.is_in_this_block(term.low)) inst.recipe = *sign ? "AAa" : "Aa";
    return true;
  }
  const Inst* high = f.definitions().of(term.high, Opcode::funnel_left);
  if (high == nullptr || high->sources[0] != word || !high->sources[2].is(shift)) return false;
  if (f.definitions().uses(term.high.id) > 1) return false;
  rewrite(inst, Opcode::shift_add64, {word, high->sources[1], other.low, other.high}, shift);
  return true;
}

/// A 64-bit product is a wide one with the cross products added to its high word.
bool fuse_product64(Fusion& f, Inst& inst, Pair term, Pair other) {
  const Inst* wide = f.private_definition(term.low);
  const Inst* high = f.private_definition(term.high);
  if (wide == nullptr || wide->opcode != Opcode::mad_wide_u || wide->pair(2) != Pair{}) return false;
  if (high == nullptr || term.low.id != wide->results[0]) return false;
  const Value carry = Value::reg(wide->results[1]);
  Sources cross = high->sources;
  if (high->opcode != Opcode::add && high->opcode != Opcode::mad) return false;
  if (high->opcode == Opcode::add && cross[0] == carry) std::swap(cross[0], cross[1]);
  if (cross.back() != carry) return false;
  cross.back() = other.high;
  const Value top = f.prepend(inst, high->opcode, cross, high->recipe);
  rewrite(inst, Opcode::mad_wide_u, {wide->sources[0], wide->sources[1], other.low, top});
  return true;
}

/// A rotation comes as the sum of two shifts. From 32 on, the words change places.
bool fuse_rotation(const Fusion& f, Inst& inst, Pair left, Pair right) {
  const bool swaps = left.low.is(0);
  const Inst* funnel = swaps ? f.definitions().of(right.low, Opcode::funnel_right)
                             : f.definitions().of(left.high, Opcode::funnel_left);
  const Inst* up = f.definitions().of(swaps ? left.high : left.low, Opcode::shift_left);
  const Inst* down = f.definitions().of(swaps ? right.high : right.low, Opcode::shift_right_u);
  if (funnel == nullptr || !is_small_shift(up) || down == nullptr || (!swaps && !right.high.is(0)))
    return false;
  const u32 count = up->sources[1].id;
  const Pair value{up->sources[0], down->sources[0]};
  if (left_shift_of(*funnel) != count || !down->sources[1].is(32 - count) || funnel->pair(0) != value)
    return false;
  rewrite(inst, Opcode::rotate_left64, {value.low, value.high}, count + (swaps ? 32 : 0));
  return true;
}

/// A multiplication can negate a literal or what it adds.
bool fuse_difference(const Fusion& f, Inst& inst) {
  const auto is_product = [](const Inst* inner) {
    return inner != nullptr && inner->opcode == Opcode::mad && inner->sources[2].is(0);
  };
  const Inst* first = f.private_definition(inst.sources[0]);
  const Inst* second = f.private_definition(inst.sources[1]);
  if (is_product(first)) {
    rewrite(inst, Opcode::mul_sub, {first->sources[0], first->sources[1], inst.sources[1]});
  } else if (is_product(second) && second->sources[1].is_literal()) {
    rewrite(inst, Opcode::mad, {second->sources[0], Value::literal(-second->sources[1].id), inst.sources[0]});
  } else if (second != nullptr && second->opcode == Opcode::shift_left && is_small_shift(second)) {
    rewrite(inst, Opcode::mad,
            {second->sources[0], Value::literal(~0U << second->sources[1].id), inst.sources[0]});
  }
  return inst.opcode != Opcode::sub;
}

/// The greater of two values less the lesser.
bool fuse_distance(const Fusion& f, Inst& inst) {
  using enum Opcode;
  for (const auto [greater, lesser, distance] :
       {std::array{max_s, min_s, distance_s}, {max_u, min_u, distance_u}}) {
    const Inst* most = f.definitions().of(inst.sources[0], greater);
    const Inst* least = f.definitions().of(inst.sources[1], lesser);
    if (most == nullptr || least == nullptr || !std::ranges::is_permutation(most->sources, least->sources))
      continue;
    rewrite(inst, distance, most->sources);
    return true;
  }
  return false;
}

}  // namespace

/// The hardware adds three 64-bit values in two instructions, as it does two.
void share_carries(Fusion& f, Inst& inst, Pair term) {
  const Inst* inner = f.private_definition(term.low);
  if (inner == nullptr || inner != f.private_definition(term.high) || inner->issued().size() != 2) return;
  const bool extends = inner->opcode == Opcode::mad_wide_s && inner->sources[1].is(1);
  if (inner->opcode != Opcode::add64 && inner->opcode != Opcode::sub64 && !extends) return;
  f.set_recipe(*inner, extends || inst.opcode == Opcode::mad_wide_s ? "Aa" : "A");
  inst.recipe = "A";
}

void fuse_sum(Fusion& f, Inst& inst) {
  const bool adds = inst.opcode == Opcode::add;
  if (!adds && (fuse_distance(f, inst) || fuse_difference(f, inst))) return;
  for (unsigned side = 0; adds && side < 2; ++side) {
    const Value other = inst.sources[1 - side];
    if (const Inst* shift = f.definitions().of(inst.sources[side], Opcode::shift_left);
        is_small_shift(shift)) {
      return rewrite(inst, Opcode::shift_add, {shift->sources[0], other}, shift->sources[1].id);
    }
    const Inst* inner = f.private_definition(inst.sources[side]);
    if (inner == nullptr) continue;
    const Sources& s = inner->sources;
    // To count a condition, ptxas adds one and takes that back with a guarded move.
    if (inner->opcode == Opcode::select && ((s[0].is(1) && s[1].is(0)) || (s[0].is(0) && s[1].is(1))))
      f.set_recipe(*inner, "E");
    if (inner->opcode == Opcode::mad && s[2].is(0)) {
      // ptxas splits a 64-bit product after it has fused sums, so the high word's stays apart.
      const Inst* carry = f.definitions().of(other);
      const bool is_high_word =
          carry != nullptr && carry->opcode == Opcode::mad_wide_u && other.id == carry->results[1];
      rewrite(inst, Opcode::mad, {s[0], s[1], other});
      if (is_high_word) inst.recipe = "ME";
      return;
    }
    if (const auto left = left_shift_of(*inner))
      return rewrite(inst, Opcode::funnel_add, {s[0], s[1], other}, *left);
    if ((inner->opcode == Opcode::shift_right_s || inner->opcode == Opcode::shift_right_u) &&
        is_small_shift(inner)) {
      const bool sign = inner->opcode == Opcode::shift_right_s;
      return rewrite(inst, sign ? Opcode::shift_right_add_s : Opcode::shift_right_add_u, {s[0], other},
                     s[1].id);
    }
  }
  for (unsigned side = 0; side < 2; ++side) {
    const Inst* inner = f.private_definition(inst.sources[side]);
    if (inner == nullptr || (inner->opcode != Opcode::add && inner->opcode != Opcode::sub)) continue;
    // A second constant would have to be loaded into the lanes, which is dearer than the addition.
    const std::array terms{inner->sources[0], inner->sources[1], inst.sources[1 - side]};
    if (std::ranges::count_if(terms, &Value::is_reg) < 2 &&
        std::ranges::count(terms, Value::Kind::launch_word, &Value::kind) != 0)
      continue;
    constexpr u32 kFirst = 1, kSecond = 2, kThird = 4;  // The terms that add3 negates.
    u32 negate = inner->opcode == Opcode::sub ? kSecond : 0;
    if (!adds) negate ^= side == 0 ? kThird : kFirst | kSecond;
    return rewrite(inst, Opcode::add3, {terms[0], terms[1], terms[2]}, negate);
  }
}

void fuse_sum64(Fusion& f, Inst& inst) {
  const std::array<std::pair<Pair, Pair>, 2> sides{
      {{inst.pair(0), inst.pair(2)}, {inst.pair(2), inst.pair(0)}}};
  for (const auto& [term, other] : sides) {
    for (const Opcode opcode : {Opcode::mad_wide_s, Opcode::mad_wide_u}) {
      const Inst* product = f.definitions().of(term, opcode);
      if (product != nullptr && product->pair(2) == Pair{})
        return rewrite(inst, opcode, {product->sources[0], product->sources[1], other.low, other.high});
    }
    if (fuse_rotation(f, inst, term, other) || fuse_scaled(f, inst, term, other) ||
        fuse_product64(f, inst, term, other))
      return;
  }
  for (const auto& [term, other] : sides) {
    if (other.is_literal() || !is_extension(f, term, term.low, 0).value_or(false)) continue;
    rewrite(inst, Opcode::mad_wide_s, {term.low, Value::literal(1), other.low, other.high});
    inst.recipe = "Aa";
    return share_carries(f, inst, other);
  }
  for (const auto& side : sides) {
    if (inst.recipe.empty()) share_carries(f, inst, side.first);
  }
}

void fuse_min_max(const Fusion& f, Inst& inst) {
  const u32 flags = (inst.opcode == Opcode::max_s || inst.opcode == Opcode::max_u ? exec::kGreatest : 0) |
                    (inst.opcode == Opcode::min_s || inst.opcode == Opcode::max_s ? exec::kSignedOrder : 0);
  for (unsigned side = 0; side < 2; ++side) {
    const Inst* inner = f.private_definition(inst.sources[side]);
    if (inner == nullptr || (inner->opcode != inst.opcode && inner->opcode != Opcode::add)) continue;
    return rewrite(inst, Opcode::min_max3, {inner->sources[0], inner->sources[1], inst.sources[1 - side]},
                   flags | (inner->opcode == Opcode::add ? exec::kSumFirst : 0));
  }
}

}  // namespace warpsim::lower
