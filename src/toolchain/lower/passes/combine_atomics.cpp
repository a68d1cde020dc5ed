// Where ptxas can see that an integer atomic has one address in all lanes, it has one lane do it for all.
// That takes instructions to sum the operands, and more to give each lane its own old value.
#include "lower/analysis/differing.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {

void combine_atomics(Function& function) {
  const std::vector<bool> differs = find_differing(function);
  const auto is_combined = [&](const Inst& inst) {
    if (inst.opcode != Opcode::atomic || !is_associative(inst.qualifiers.as<exec::AtomicKind>()))
      return false;
    return !inst.sources[0].is_reg() || !differs[inst.sources[0].id];
  };
  for (Block& block : function.blocks) {
    std::vector<Inst> code;
    for (const Inst& inst : block.code) {
      code.push_back(inst);
      if (!is_combined(inst)) continue;
      code.back().recipe = "suxueaL";
      if (inst.results.empty()) continue;
      const Reg old = code.back().results[0] = function.add_register();
      code.push_back({.opcode = Opcode::bit_or,
                      .results = {inst.results[0]},
                      .sources = {Value::reg(old), kZero},
                      .origin = inst.origin,
                      .recipe = "SAXsM"});
    }
    block.code = std::move(code);
  }
}

}  // namespace warpsim::lower
