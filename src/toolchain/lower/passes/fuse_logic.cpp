// Logic of three inputs, and comparisons that are combined with a predicate or made a number.
#include <algorithm>

#include "lower/passes/fusion.hpp"

namespace warpsim::lower {
namespace {

constexpr u32 kAllRelations = exec::kLess | exec::kEqual | exec::kGreater | exec::kUnordered;

bool is_comparison(Opcode opcode) { return has_trait(opcode, exec::kComparison); }
bool stands_by_itself(const Inst& comparison) {
  return comparison.sources.back() == kTrue && comparison.qualifiers.combine == exec::Combine::both;
}

/// The truth table of an operation whose sources have these tables. Bit 4a + 2b + c is the result for a, b,
/// c.
u32 apply_logic(const Inst& inst, const std::array<u32, 3>& tables) {
  if (inst.opcode == Opcode::bit_and) return tables[0] & tables[1];
  if (inst.opcode == Opcode::bit_or) return tables[0] | tables[1];
  if (inst.opcode == Opcode::bit_xor) return tables[0] ^ tables[1];
  u32 result = 0;
  for (unsigned bit = 0; bit < 8; ++bit) {
    const u32 row = (tables[0] >> bit & 1) * 4 + (tables[1] >> bit & 1) * 2 + (tables[2] >> bit & 1);
    result |= (inst.qualifiers.control >> row & 1) << bit;
  }
  return result;
}

/// The truth table of `value` over `inputs`, which grows to at most three. It looks into `inner` if given.
std::optional<u32> table_of(Value value, const Inst* inner, Sources& inputs) {
  if (inner == nullptr) {
    constexpr u32 kAllRows = 0xff;
    if (value.is(0) || value.is(~0U)) return value.id & kAllRows;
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

}  // namespace

void fuse_logic(const Fusion& f, Inst& inst) {
  const auto inner_logic = [&f](Value value) {
    // An inversion is free in every reader.
    const Inst* inverse = f.definitions().of(value, Opcode::bit_xor);
    if (inverse != nullptr && inverse->sources[1].is(~0U)) return inverse;
    const Inst* inner = f.private_definition(value);
    return inner != nullptr && has_trait(inner->opcode, exec::kBitwise) ? inner : nullptr;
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

void fuse_bit_test(const Fusion& f, Inst& inst) {
  constexpr u32 kDiffers = exec::kLess | exec::kGreater;
  const Inst* mask = f.definitions().of(inst.sources[0], Opcode::bit_and);
  u32 relations = inst.qualifiers.control & (kDiffers | exec::kEqual);
  if (mask == nullptr || (relations != kDiffers && relations != exec::kEqual)) return;
  Sources sources{mask->sources[0], mask->sources[1], inst.sources[2]};
  if (sources[1].is(1) && inst.sources[1].is(1)) {
    relations ^= kDiffers | exec::kEqual;
    // Only a test for zero is part of the logic's instruction.
    inst.recipe = inst.issued().size() == 1 ? Recipe("AA") : Recipe("AAA");
  } else if (!inst.sources[1].is(0)) {
    return;
  }
  const Inst* shift = f.definitions().of(sources[0], Opcode::shift_right_u);
  if (sources[1].is(1) && is_small_shift(shift)) {
    sources[0] = shift->sources[0];
    sources[1] = Value::literal(1U << shift->sources[1].id);
  }
  inst.opcode = Opcode::test_bits;
  inst.sources = sources;
  inst.qualifiers.control = relations;
}

void fuse_comparison(const Fusion& f, Inst& inst) {
  constexpr std::array kCombines{kTableA & kTableB, kTableA | kTableB, kTableA ^ kTableB};
  const auto* const combine = std::ranges::find(kCombines, inst.qualifiers.control);
  for (unsigned side = 2; combine != kCombines.end() && side-- > 0;) {
    const Inst* inner = f.private_definition(inst.sources[side]);
    if (inner == nullptr || !is_comparison(inner->opcode) || !stands_by_itself(*inner)) continue;
    Inst fused{inner->opcode, inst.results, inner->sources, inner->qualifiers, inner->origin};
    fused.recipe = inner->recipe;
    fused.sources.back() = inst.sources[1 - side];
    fused.qualifiers.combine = static_cast<exec::Combine>(combine - kCombines.begin());
    if (inst.sources[side].negated) fused.qualifiers.control ^= kAllRelations;
    inst = fused;
    return;
  }
}

void fuse_choice(const Fusion& f, Inst& inst) {
  constexpr u32 kOne = std::bit_cast<u32>(1.0F);
  const bool is_inverse = inst.sources[0].is(0);
  const Inst* test = f.private_definition(inst.sources[2]);
  if (!inst.sources[is_inverse ? 1 : 0].is(kOne) || !inst.sources[is_inverse ? 0 : 1].is(0)) return;
  if (test == nullptr || test->opcode != Opcode::compare_f32 || !stands_by_itself(*test)) return;
  const u32 inversion = is_inverse != inst.sources[2].negated ? kAllRelations : 0;
  inst = {Opcode::set_f32, inst.results, {test->sources[0], test->sources[1]}, test->qualifiers, inst.origin};
  inst.qualifiers.control ^= inversion;
}

}  // namespace warpsim::lower
