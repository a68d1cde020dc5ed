// A multiplication and an addition that name no rounding may be done as one, and ptxas does so. nvcc leaves
// it many such pairs, above all those that subtract.
#include "exec/small_float.hpp"
#include "lower/analysis/definitions.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// Both are multiply-adds already: a product adds -0, and a sum multiplies its second term by 1 or -1.
void contract_halves(Inst& sum, const Definitions& definitions) {
  const auto is_product = [](const Inst& inst) { return inst.sources[2].is(exec::kHalfSigns); };
  if ((sum.qualifiers.control & kMayContractHalves) == 0 || is_product(sum)) return;
  for (const unsigned side : {2, 0}) {
    const Value term = sum.sources[side];
    const Inst* product = definitions.of(term, sum.opcode);
    if (product == nullptr || definitions.uses(term.id) != 1 || !is_product(*product)) continue;
    if (product->qualifiers.control != (sum.qualifiers.control & ~u32{exec::kSaturateHalves})) continue;
    const bool subtracts = (sum.sources[1].id & exec::kHalfSigns) != 0;
    sum.qualifiers.control ^=
        kMayContractHalves | (subtracts ? exec::kFlipSigns << exec::modifiers_place(side) : 0);
    sum.sources = {product->sources[0], product->sources[1], sum.sources[2 - side]};
    return;
  }
}

}  // namespace

void contract(Function& function) {
  const Definitions definitions(function);
  const auto contract_with = [&](Inst& sum, unsigned side) {
    const bool is_wide = sum.opcode == Opcode::add_f64;
    const unsigned width = is_wide ? 2 : 1;
    const Value low = sum.sources[side * width], top = sum.sources[side * width + width - 1];
    const Inst* product = definitions.of(low, is_wide ? Opcode::mul_f64 : Opcode::mul_f32);
    if (product == nullptr || definitions.uses(low.id) != 1 || !top.is_reg() ||
        top.id != product->results.back() || top.absolute)
      return false;
    Qualifiers wanted = sum.qualifiers;
    wanted.saturate = false;
    if (product->qualifiers != wanted) return false;
    Sources sources = product->sources;
    if (top.negated) sources[width - 1] = !sources[width - 1];
    const auto addend = sum.sources.begin() + std::ptrdiff_t{1 - side} * width;
    sources.insert(sources.end(), addend, addend + width);
    sum.opcode = is_wide ? Opcode::fma_f64 : Opcode::fma_f32;
    sum.sources = sources;
    return true;
  };
  for (Block& block : function.blocks) {
    for (Inst& inst : block.code) {
      if (inst.opcode == Opcode::fma_f16x2 || inst.opcode == Opcode::fma_bf16x2)
        contract_halves(inst, definitions);
      const bool is_sum = inst.opcode == Opcode::add_f32 || inst.opcode == Opcode::add_f64;
      if (is_sum && inst.qualifiers.control == kMayContract && !contract_with(inst, 0))
        contract_with(inst, 1);
    }
  }
}

}  // namespace warpsim::lower
