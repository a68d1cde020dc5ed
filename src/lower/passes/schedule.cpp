// A warp issues in order, so how early a load starts decides how much of its latency is hidden. Like ptxas,
// this first finds how few registers the kernel needs, rounds that up to where a core would lose warps, and
// then spends the difference on starting operations early.
#include <algorithm>

#include "lower/analysis/constants.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/analysis/liveness.hpp"
#include "lower/analysis/pressure.hpp"
#include "lower/passes/allocate_registers.hpp"
#include "lower/passes/dependences.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// An operation may pass at most this many others, which keeps the time linear.
constexpr u32 kLookAhead = 192;
/// One that takes a register and feeds no load starts early only if it is this close to the critical path.
constexpr u32 kMostSlack = 40;
/// Registers that are left for the address of a load that waits for another.
constexpr int kAddressRegisters = 2;
/// The most registers for each number of warps that a core can hold.
constexpr std::array<u32, 11> kRegisterSteps{32, 40, 48, 56, 64, 72, 80, 96, 128, 168, 255};

/// An order that needs few registers: what would take one is put off until its result is needed.
std::vector<Inst> sink(const std::vector<Inst>& code, Pressure pressure) {
  const std::vector<Dependences> graph = find_dependences(code);
  std::vector<std::vector<u32>> before(code.size());
  for (u32 index = code.size(); index-- > 0;) {
    for (const auto& edge : graph[index].successors) before[edge.successor].push_back(index);
  }
  std::vector<Inst> order;
  std::vector<bool> is_placed(code.size());
  const auto place = [&](u32 last) {
    for (std::vector<u32> stack{last}; !stack.empty();) {
      const u32 index = stack.back();
      if (before[index].empty()) {
        if (!is_placed[index]) order.push_back(code[index]);
        is_placed[index] = true;
        stack.pop_back();
      } else {
        stack.push_back(before[index].back());
        before[index].pop_back();
      }
    }
  };
  std::vector<int> growth(code.size());  // With that of what was put off before it.
  for (u32 index = 0; index < code.size(); ++index) {
    growth[index] = pressure.growth(index);
    pressure.issue(index, index);
    for (const u32 earlier : before[index])
      growth[index] += is_placed[earlier] ? 0 : std::exchange(growth[earlier], 0);
    if (growth[index] <= 0 || has_effect(code[index])) place(index);
  }
  for (u32 index = 0; index < code.size(); ++index) place(index);
  return order;
}

/// List scheduling that never needs more registers than the budget, unless the old order did.
class ListScheduler {
 public:
  ListScheduler(const std::vector<Inst>& code, Pressure pressure, int budget)
      : code_(code),
        graph_(find_dependences(code)),
        pressure_(std::move(pressure)),
        budget_(budget),
        ready_at_(code.size()),
        is_issued_(code.size()) {}

  std::vector<Inst> run() {
    std::vector<Inst> order;
    while (oldest_ < code_.size()) {
      const u32 index = choose();
      order.push_back(code_[index]);
      pressure_.issue(index, oldest_);
      is_issued_[index] = true;
      while (oldest_ < code_.size() && is_issued_[oldest_]) ++oldest_;
      const u32 start = std::max(now_, ready_at_[index]);
      now_ = start + code_[index].issued().size();
      for (const auto& [successor, delay] : graph_[index].successors) {
        ready_at_[successor] = std::max(ready_at_[successor], start + delay);
        --graph_[successor].predecessors;
      }
    }
    return order;
  }

 private:
  /// The operation that can start soonest, and of those the one with the longest chain after it.
  u32 choose() const {
    const auto rank = [this](u32 index) {
      return std::pair(std::max(now_, ready_at_[index]), -i64{graph_[index].chain});
    };
    u32 best = oldest_;
    int most_live = pressure_.now(), reserved = 0;
    for (u32 index = oldest_; index < std::min<std::size_t>(oldest_ + kLookAhead, code_.size()); ++index) {
      if (is_issued_[index]) continue;
      const Dependences& node = graph_[index];
      if (node.predecessors == 0 && rank(index) < rank(best)) {
        const int growth = pressure_.growth(index);
        const bool is_urgent = node.starts_load || node.chain + kMostSlack >= graph_[oldest_].chain;
        if (growth <= 0 || (is_urgent && most_live + growth + reserved <= budget_)) best = index;
      }
      most_live = std::max(most_live, pressure_.at(index));
      if (node.follows_load && is_slow_load(code_[index])) reserved = kAddressRegisters;
    }
    return best;
  }

  const std::vector<Inst>& code_;
  std::vector<Dependences> graph_;
  Pressure pressure_;
  int budget_;
  std::vector<u32> ready_at_;
  std::vector<bool> is_issued_;
  u32 oldest_ = 0, now_ = 0;
};

u32 round_up_to_step(u32 registers) {
  const auto* const step = std::ranges::lower_bound(kRegisterSteps, registers);
  return step == kRegisterSteps.end() ? registers : *step;
}

}  // namespace

void schedule(Function& function) {
  constexpr int kElbowRoom = 1;
  const Flow flow(function);
  const Liveness liveness(function);
  const std::vector<bool> takes_register = lane_registers(function);
  const auto pressure_in = [&](BlockId id, const std::vector<Inst>& code) {
    return Pressure(code, liveness.in[id], liveness.out[id], takes_register);
  };

  std::vector<int> set_aside;
  u32 target = kRegisterSteps[0];
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Inst>& code = function.blocks[id].code;
    set_aside.push_back(kReservedRegisters +
                        ConstantCosts(function.blocks[id], flow.depth(id) > 0).registers);
    const Pressure pressure = pressure_in(id, code);
    int peak = pressure.peak();
    if (peak + set_aside[id] + kElbowRoom > static_cast<int>(target)) {
      std::vector<Inst> sunk = sink(code, pressure);
      if (const int lower = pressure_in(id, sunk).peak(); lower < peak) {
        code = std::move(sunk);
        peak = lower;
      }
    }
    target = std::max(target, round_up_to_step(peak + set_aside[id] + kElbowRoom));
  }
  function.register_limit = std::min(function.register_limit, target);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Inst>& code = function.blocks[id].code;
    code = ListScheduler(code, pressure_in(id, code), function.register_limit - set_aside[id]).run();
  }
}

}  // namespace warpsim::lower
