// List scheduling. A warp issues in order, so how early a load starts decides how much of its latency is
// hidden.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "lower/analysis/liveness.hpp"
#include "lower/passes/dependences.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// An operation may pass at most this many others, which keeps the time linear.
constexpr u32 kLookAhead = 256;
/// Hoisting may use registers up to this many live values, at which a core still holds all its warps.
constexpr int kFreeRegisters = 27;

class BlockScheduler {
 public:
  BlockScheduler(const Block& block, const std::vector<Reg>& live_in, const std::vector<Reg>& live_out,
                 const std::vector<bool>& takes_register)
      : code_(block.code), graph_(find_dependences(block.code)), takes_register_(takes_register) {
    number_values(live_in, live_out);
  }

  /// The most values that are live at once in the present order.
  int peak() const {
    Pressure pressure = start_;
    int most = pressure.live;
    for (u32 index = 0; index < code_.size(); ++index) most = std::max(most, advance(pressure, index));
    return most;
  }

  std::vector<Inst> run(int budget) {
    std::vector<u32> awaited(code_.size()), ready_at(code_.size());
    std::set<u32> candidates;
    for (u32 index = 0; index < code_.size(); ++index) {
      awaited[index] = graph_[index].predecessors;
      if (awaited[index] == 0) candidates.insert(index);
    }
    Pressure pressure = start_;
    std::vector<Inst> scheduled;
    for (u32 now = 0; !candidates.empty();) {
      const u32 index = choose(candidates, ready_at, now, pressure, budget);
      candidates.erase(index);
      scheduled.push_back(code_[index]);
      advance(pressure, index);
      const u32 start = std::max(now, ready_at[index]);
      now = start + code_[index].issued().size();
      for (const auto& [successor, delay] : graph_[index].successors) {
        ready_at[successor] = std::max(ready_at[successor], start + delay);
        if (--awaited[successor] == 0) candidates.insert(successor);
      }
    }
    return scheduled;
  }

 private:
  /// Each write of a register is a value of its own.
  struct Pressure {
    std::vector<u32> readers_left;
    int live = 0;
  };

  void number_values(const std::vector<Reg>& live_in, const std::vector<Reg>& live_out) {
    std::unordered_map<Reg, u32> current;
    const auto define = [&](Reg reg) {
      start_.readers_left.push_back(0);
      return current[reg] = start_.readers_left.size() - 1;
    };
    for (const Reg reg : live_in) {
      if (takes_register_[reg]) define(reg);
    }
    start_.live = current.size();
    reads_.resize(code_.size());
    writes_.resize(code_.size());
    for (u32 index = 0; index < code_.size(); ++index) {
      code_[index].each_read([&](Reg reg) {
        if (!current.contains(reg) || std::ranges::count(reads_[index], current[reg]) != 0) return;
        reads_[index].push_back(current[reg]);
        ++start_.readers_left[current[reg]];
      });
      for (const Reg reg : code_[index].results) {
        if (takes_register_[reg]) writes_[index].push_back(define(reg));
      }
    }
    for (const Reg reg : live_out) {
      if (current.contains(reg)) ++start_.readers_left[current[reg]];
    }
  }

  int growth(const Pressure& pressure, u32 index) const {
    return std::ranges::count_if(writes_[index],
                                 [&](u32 value) { return pressure.readers_left[value] != 0; }) -
           std::ranges::count_if(reads_[index], [&](u32 value) { return pressure.readers_left[value] == 1; });
  }

  int advance(Pressure& pressure, u32 index) const {
    pressure.live += growth(pressure, index);
    for (const u32 value : reads_[index]) --pressure.readers_left[value];
    return pressure.live;
  }

  /// The operation that can start soonest, and of those the one with the longest chain after it. The earliest
  /// in the old order is always allowed; another one only if it keeps within the budget.
  u32 choose(const std::set<u32>& candidates, const std::vector<u32>& ready_at, u32 now,
             const Pressure& pressure, int budget) const {
    const auto rank = [&](u32 index) {
      return std::pair(std::max(now, ready_at[index]), -i64{graph_[index].chain});
    };
    const u32 oldest = *candidates.begin();
    u32 best = oldest;
    for (const u32 index : candidates) {
      if (index > oldest + kLookAhead) break;
      const int more = growth(pressure, index);
      if ((more <= 0 || pressure.live + more <= budget) && rank(index) < rank(best)) best = index;
    }
    return best;
  }

  const std::vector<Inst>& code_;
  std::vector<Dependences> graph_;
  const std::vector<bool>& takes_register_;
  Pressure start_;
  std::vector<std::vector<u32>> reads_, writes_;
};

}  // namespace

void schedule(Function& function) {
  const Liveness liveness(function);
  const std::vector<bool> takes_register = lane_registers(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    Block& block = function.blocks[id];
    BlockScheduler scheduler(block, liveness.in[id], liveness.out[id], takes_register);
    block.code = scheduler.run(std::max(kFreeRegisters, scheduler.peak()) - 2);
  }
}

}  // namespace warpsim::lower
