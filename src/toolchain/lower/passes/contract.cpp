// A multiplication and an addition that name no rounding may be done as one, and ptxas does so. nvcc leaves
// it many such pairs, above all those that subtract.
#include "lower/analysis/definitions.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {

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
      const bool is_sum = inst.opcode == Opcode::add_f32 || inst.opcode == Opcode::add_f64;
      if (is_sum && inst.qualifiers.control == kMayContract && !contract_with(inst, 0))
        contract_with(inst, 1);
    }
  }
}

}  // namespace warpsim::lower
