#include <algorithm>

#include "lower/analysis/definitions.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// The 32-bit operation that gives a 64-bit one's low word, if there is one.
std::optional<Inst> low_half_of(const Inst& inst) {
  const Sources& s = inst.sources;
  const auto as = [&](Opcode opcode, const Sources& sources) {
    return Inst{opcode, {inst.results[0]}, sources, inst.qualifiers, inst.origin};
  };
  switch (inst.opcode) {
    case Opcode::add64: return as(Opcode::add, {s[0], s[2]});
    case Opcode::sub64: return as(Opcode::sub, {s[0], s[2]});
    case Opcode::shift_add64: return as(Opcode::shift_add, {s[0], s[2]});
    case Opcode::shift_left64: return as(Opcode::shift_left, {s[0], s[2]});
    case Opcode::mad_wide_s:
    case Opcode::mad_wide_u: return as(Opcode::mad, {s[0], s[1], s[2]});
    default: return std::nullopt;
  }
}

/// What bar.warp.sync with the same members would be.
Inst wait_of(const Inst& shuffle) {
  return {Opcode::fence,
          {},
          {shuffle.sources.back()},
          {.scope = exec::Scope::group, .waits_for_members = true},
          shuffle.origin};
}

std::vector<bool> find_needed(Function& function) {
  const Definitions definitions(function);
  std::vector<const Phi*> phis(function.register_count());
  std::vector<bool> needed(function.register_count());
  std::vector<Reg> work;
  const auto need = [&](Reg reg) {
    if (!needed[reg]) work.push_back(reg);
    needed[reg] = true;
  };
  for (const Block& block : function.blocks) {
    for (const Phi& phi : block.phis) phis[phi.result] = &phi;
    for (const Inst& inst : block.code) {
      if (has_effect(inst)) inst.each_read(need);
    }
    if (block.condition.is_reg()) need(block.condition.id);
  }
  while (!work.empty()) {
    const Reg reg = work.back();
    work.pop_back();
    if (const Inst* inst = definitions.of(Value::reg(reg))) {
      (reg == inst->results[0] ? low_half_of(*inst).value_or(*inst) : *inst).each_read(need);
      continue;
    }
    for (const auto& input : phis[reg]->inputs) {
      if (input.second.is_reg()) need(input.second.id);
    }
  }
  return needed;
}

}  // namespace

void remove_dead_code(Function& function) {
  const std::vector<bool> needed = find_needed(function);
  const auto is_read = [&](const Inst& inst) {
    return std::ranges::any_of(inst.results, [&](Reg reg) { return needed[reg]; });
  };
  // An unread shuffle may still give its values to lanes that are at another.
  const bool reads_shuffles = std::ranges::any_of(function.blocks, [&](const Block& block) {
    return std::ranges::any_of(
        block.code, [&](const Inst& inst) { return inst.opcode == Opcode::shuffle && is_read(inst); });
  });
  for (Block& block : function.blocks) {
    std::erase_if(block.phis, [&](const Phi& phi) { return !needed[phi.result]; });
    std::erase_if(block.code, [&](const Inst& inst) { return !has_effect(inst) && !is_read(inst); });
    for (Inst& inst : block.code) {
      if (inst.opcode == Opcode::shuffle && inst.qualifiers.waits_for_members && !reads_shuffles)
        inst = wait_of(inst);
      if (inst.opcode == Opcode::atomic && !is_read(inst)) inst.results.clear();
      if (inst.results.size() == 2 && !needed[inst.results[1]]) inst = low_half_of(inst).value_or(inst);
    }
  }
}

}  // namespace warpsim::lower
