#include "lower/analysis/differing.hpp"

namespace warpsim::lower {
namespace {

bool differs_by_itself(const Inst& inst) {
  using enum exec::Special;
  if (inst.opcode == Opcode::load) return inst.qualifiers.space == Space::stack;
  if (inst.opcode != Opcode::special) return !is_pure(inst);
  const auto which = inst.qualifiers.as<exec::Special>();
  return which <= local_z || which == lane || (which >= lanes_equal && which <= lanes_above);
}

}  // namespace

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

}  // namespace warpsim::lower
