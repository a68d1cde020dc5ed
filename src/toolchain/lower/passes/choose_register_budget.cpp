// Like ptxas: finds how few registers the kernel can do with, and rounds that up to the most at which a core
// still holds as many warps.
#include <algorithm>

#include "lower/analysis/loads.hpp"
#include "lower/analysis/register_demand.hpp"
#include "lower/passes/passes.hpp"
#include "lower/passes/thrifty_order.hpp"

namespace warpsim::lower {
namespace {

/// The most registers for each number of warps that a core can hold.
constexpr std::array<u32, 11> kRegisterSteps{32, 40, 48, 56, 64, 72, 80, 96, 128, 168, 255};
constexpr u32 kSubcores = 4, kRowsEach = 512;
/// ptxas gets by with so many fewer than we count.
constexpr u32 kThrift = 2;

/// ptxas makes room for a few more loads to be under way, the more the block has. It leaves most of those
/// from far away to other warps to hide.
u32 room_for_loads(const std::vector<Inst>& code) {
  constexpr u32 kMostNear = 4, kNearForEach = 6, kManyFar = 7;
  const Loads near = near_loads(code), far = far_loads(code);
  const u32 more_far = far.count >= kManyFar ? 2 : far.count > 1 ? 1 : 0;
  return std::max(near.words_of(std::min((near.count - 1) / kNearForEach, kMostNear)),
                  far.words_of(more_far));
}

u64 groups_held(u32 registers, const Function& function) {
  return u64{kRowsEach / registers} * kSubcores / function.group_warps;
}

/// The most registers with which a core holds as many groups.
u32 round_up_to_groups(u32 registers, const Function& function) {
  constexpr u32 kUnit = 8;
  const u64 warps =
      std::max<u64>(groups_held(round_up(registers, kUnit), function), 1) * function.group_warps;
  return std::max<u32>(registers, kRowsEach / divide_up<u64>(warps, kSubcores) / kUnit * kUnit);
}

u32 round_up_to_step(u32 registers) {
  const auto* const step = std::ranges::lower_bound(kRegisterSteps, registers);
  return step == kRegisterSteps.end() ? registers : *step;
}

/// Where an eighth fewer registers let a core hold a third more groups, ptxas finds them by computing values
/// again.
void squeeze(Function& function) {
  const u32 fewer = round_up_to_step(function.registers_needed - function.registers_needed / 8);
  if (fewer < function.free_registers || fewer >= function.register_limit ||
      3 * groups_held(fewer, function) < 4 * groups_held(function.register_limit, function))
    return;
  function.register_limit = fewer;
  function.registers_needed = std::min(function.registers_needed, fewer);
}

}  // namespace

void choose_register_budget(Function& function) {
  const RegisterDemand demand(function);
  u32 budget = std::max(kRegisterSteps[0], function.free_registers);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Inst>& code = function.blocks[id].code;
    const int set_aside = demand.set_aside(id);
    const Pressure pressure = demand.pressure(id, code);
    u32 needed = pressure.peak() + set_aside;
    const u32 room = room_for_loads(code);
    if (needed + room - kThrift > std::min(budget, function.register_limit)) {
      std::vector<Inst> order = thrifty_order(function, code, pressure);
      if (const u32 fewer = demand.pressure(id, order).peak() + set_aside; fewer < needed) {
        code = std::move(order);
        needed = fewer;
      }
    }
    function.registers_needed = std::max(function.registers_needed, needed);
    budget = std::max(budget, round_up_to_step(needed + room - kThrift));
  }
  if (function.group_warps != 0) budget = round_up_to_groups(budget, function);
  if (budget <= function.register_limit) {
    function.register_limit = budget;
    function.registers_needed = std::min(function.registers_needed, budget);
  }
  if (function.may_squeeze) squeeze(function);
}

}  // namespace warpsim::lower
