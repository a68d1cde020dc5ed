// Where ptxas can see that an integer atomic has one address in all lanes, it has one lane do it for all.
// That takes instructions to sum the operands, and more to give each lane its own old value.
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

bool differs_by_itself(const Inst& inst) {
  using enum exec::Special;
  if (inst.opcode == Opcode::load) return inst.qualifiers.space == Space::stack;
  if (inst.opcode != Opcode::special) return !is_pure(inst);
  const auto which = inst.qualifiers.as<exec::Special>();
  return which <= local_z || which == lane || (which >= lanes_equal && which <= lanes_above);
}

/// It takes no notice of branches, and so errs towards false.
std::vector<bool> find_differing(const Function& function) {
  std::vector<bool> differs(function.register_count());
  for (bool changed = true; std::exchange(changed, false);) {
    const auto note = [&](Reg reg, bool does) {
      changed |= does && !differs[reg];
      differs[reg] = differs[reg] || does;
    };
    for (const Block& block : function.blocks) {
      for (const Phi& phi : block.phis) {
        for (const auto& input : phi.inputs)
          note(phi.result, input.second.is_reg() && differs[input.second.id]);
      }
      for (const Inst& inst : block.code) {
        bool does = differs_by_itself(inst);
        inst.each_read([&](Reg reg) { does |= differs[reg]; });
        for (const Reg result : inst.results) note(result, does);
      }
    }
  }
  return differs;
}

}  // namespace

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
