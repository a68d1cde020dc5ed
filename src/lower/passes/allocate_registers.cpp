// The simulator has as many rows as it likes, so nothing is spilled. The registers that the GPU would need,
// which decide occupancy, are estimated apart.
#include "lower/passes/allocate_registers.hpp"

#include <algorithm>

#include "lower/analysis/constants.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/analysis/liveness.hpp"
#include "lower/analysis/pressure.hpp"

namespace warpsim::lower {
namespace {

u32 estimate_gpu_registers(const Function& function) {
  constexpr u32 kLeast = 16;
  const Flow flow(function);
  const Liveness liveness(function);
  const std::vector<bool> takes_register = lane_registers(function);
  u32 most = kLeast;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    const Block& block = function.blocks[id];
    const Pressure pressure(block.code, liveness.in[id], liveness.out[id], takes_register);
    most = std::max(
        most, pressure.peak() + ConstantCosts(block, flow.depth(id) > 0).registers + kReservedRegisters);
  }
  return std::min(most, function.register_limit);
}

}  // namespace

std::vector<u32> allocate_registers(Function& function) {
  const std::vector<Lifetime> lifetimes = Lifetime::of_registers(function);
  std::vector<Reg> by_start;
  for (Reg reg = 0; reg < lifetimes.size(); ++reg) {
    if (!lifetimes[reg].ranges().empty()) by_start.push_back(reg);
  }
  std::ranges::stable_sort(by_start, {}, [&](Reg reg) { return lifetimes[reg].ranges()[0].begin; });

  // The first place whose occupants don't overlap. Predicate 0 is the one that always holds.
  std::vector<Lifetime> rows, predicates;
  std::vector<u32> places(lifetimes.size());
  for (const Reg reg : by_start) {
    std::vector<Lifetime>& file = function.is_predicate[reg] ? predicates : rows;
    const std::size_t place =
        std::ranges::find_if(file, [&](const Lifetime& taken) { return !taken.overlaps(lifetimes[reg]); }) -
        file.begin();
    if (place == file.size()) file.emplace_back();
    file[place].unite(lifetimes[reg]);
    places[reg] = place + (function.is_predicate[reg] ? 1 : 0);
  }
  function.program.rows = rows.size();
  function.program.predicates = predicates.size() + 1;
  function.program.registers = estimate_gpu_registers(function);
  return places;
}

}  // namespace warpsim::lower
