#include "lower/analysis/register_demand.hpp"

#include <algorithm>

#include "lower/analysis/constants.hpp"

namespace warpsim::lower {
namespace {

/// For each register, whether it has one value that a few cheap operations make of ids and constants.
std::vector<bool> find_recomputable(const Function& function, const Flow& flow) {
  std::vector<u32> writes(function.register_count());
  for (const Block& block : function.blocks) {
    for (const Inst& inst : block.code) {
      for (const Reg result : inst.results) ++writes[result];
    }
  }
  std::vector<bool> recomputable(function.register_count());
  for (const BlockId id : flow.order()) {
    for (const Inst& inst : function.blocks[id].code) {
      bool is_cheap = is_pure(inst) && inst.issued().size() <= 3;
      inst.each_read([&](Reg reg) { is_cheap &= recomputable[reg]; });
      for (const Reg result : inst.results) recomputable[result] = is_cheap && writes[result] == 1;
    }
  }
  return recomputable;
}

/// If a block loads many parameters for its own use, the registers of all but the first. ptxas loads those
/// again rather than keep them.
std::vector<Reg> find_reloaded(const Block& block, const Liveness& liveness) {
  constexpr std::size_t kMostKept = 4, kAtOnce = 2;
  std::vector<Reg> loaded;
  for (const Inst& inst : block.code) {
    const bool loads_parameter =
        (inst.opcode == Opcode::move || inst.opcode == Opcode::add64) && inst.issued().uses(Unit::system);
    const auto is_needed = [&](BlockId next) { return liveness.is_live_in(next, inst.results[0]); };
    if (loads_parameter && std::ranges::none_of(block.successors, is_needed))
      loaded.insert(loaded.end(), inst.results.begin(), inst.results.end());
  }
  if (loaded.size() <= kMostKept) return {};
  return {loaded.begin() + kAtOnce, loaded.end()};
}

}  // namespace

RegisterDemand::RegisterDemand(const Function& function)
    : function_(function), liveness_(function), takes_register_(lane_registers(function)) {
  constexpr int kAlwaysKept = 8;
  const Flow flow(function);
  const std::vector<bool> recomputable = find_recomputable(function, flow),
                          is_uniform = uniform_registers(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    // Of many such values that live through a block, ptxas keeps about half.
    const int through = std::ranges::count_if(liveness_.out[id], [&](Reg reg) {
      return takes_register_[reg] && recomputable[reg] && liveness_.is_live_in(id, reg);
    });
    const int constants = ConstantCosts(function.blocks[id], flow.depth(id) > 0, is_uniform).registers;
    for (const Reg reg : find_reloaded(function.blocks[id], liveness_)) takes_register_[reg] = false;
    set_aside_.push_back(kReservedRegisters + constants + static_cast<int>(function.array_registers) -
                         std::max(through - kAlwaysKept, 0) / 2);
  }
}

u32 RegisterDemand::most() const {
  int registers = 0;
  for (BlockId id = 0; id < function_.blocks.size(); ++id)
    registers = std::max(registers, pressure(id, function_.blocks[id].code).peak() + set_aside(id));
  return registers;
}

}  // namespace warpsim::lower
