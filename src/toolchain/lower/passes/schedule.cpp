// A warp issues in order, so how early a load starts decides how much of its latency is hidden. Like ptxas,
// this spends all the registers that the kernel has been given on starting operations early.
#include <algorithm>

#include "lower/analysis/flow.hpp"
#include "lower/analysis/loads.hpp"
#include "lower/analysis/register_demand.hpp"
#include "lower/passes/dependences.hpp"
#include "lower/passes/passes.hpp"
#include "lower/passes/waiting.hpp"

namespace warpsim::lower {
namespace {

/// An operation may pass at most this many others, which keeps the time linear.
constexpr u32 kLookAhead = 192;
/// Nothing passes more slow loads than this, unless those wait for other loads.
constexpr int kLoadsPassed = 8;
/// One that feeds no load starts early only if it is close to the critical path, or is near and takes no
/// register.
constexpr u32 kMostSlack = 40, kNearby = 48;
constexpr u32 kProductInterval = 6, kAccessInterval = 4;
/// A store to shared memory keeps its registers for so long. So a tile is staged in batches: the next loads
/// come after all the stores of the last ones.
constexpr u32 kStoreReading = 12;
/// Registers that are left for the address of a load that waits for another.
constexpr int kAddressRegisters = 2;
/// The last few go only to loads from far away, and to what those wait for. The very last is lost in a gap
/// between pairs.
constexpr int kLastRegisters = 3, kLostRegisters = 1;
/// For a load from far away, ptxas usually has its own registers too.
constexpr int kUsualSpare = 4;
/// A lane has seven, and one stays free for carries. Of those from other blocks, ptxas keeps few.
constexpr int kPredicates = 6, kPredicatesKept = 1;

/// The registers that may be live once a load has started.
struct Budget {
  int near, far;  ///< The second is for loads from far away, and for what those wait for.
};

/// What is spare is a small difference between two counts, and ours is often a few away from ptxas's. So it
/// is drawn towards what ptxas usually has. Only the smallest budget can really have many to spare.
int likely_spare(int spare, int usual, u32 limit) {
  constexpr u32 kSmallestBudget = 32;
  return usual + (spare - usual) / (spare < usual ? 2 : limit <= kSmallestBudget ? 1 : 4);
}

bool stages(const Inst& inst) {
  return inst.opcode == Opcode::store && inst.qualifiers.space == Space::shared;
}

/// List scheduling that never needs more registers than the budget, unless the old order did.
class ListScheduler {
 public:
  ListScheduler(const std::vector<Inst>& code, std::vector<Dependences> graph, Pressure pressure,
                Pressure predicates, Budget budget)
      : code_(code),
        graph_(std::move(graph)),
        pressure_(std::move(pressure)),
        predicates_(std::move(predicates)),
        budget_(budget),
        predicate_budget_(kPredicates + std::max(predicates_.now() - kPredicatesKept, 0)),
        ready_at_(code.size()),
        is_issued_(code.size()) {}

  std::vector<Inst> run() {
    std::vector<Inst> order;
    while (oldest_ < code_.size()) {
      const u32 index = choose();
      order.push_back(code_[index]);
      pressure_.issue(index, oldest_);
      predicates_.issue(index, oldest_);
      is_issued_[index] = true;
      while (oldest_ < code_.size() && is_issued_[oldest_]) ++oldest_;
      const u32 start = start_of(index);
      if (code_[index].opcode == Opcode::matrix_product) tensor_free_at_ = start + kProductInterval;
      if (code_[index].issued().uses(Unit::memory)) memory_free_at_ = start + kAccessInterval;
      if (stages(code_[index])) staged_at_ = start + kStoreReading;
      now_ = start + code_[index].issued().size();
      for (const auto& [successor, delay] : graph_[index].successors) {
        ready_at_[successor] = std::max(ready_at_[successor], start + delay);
        --graph_[successor].predecessors;
      }
    }
    return order;
  }

 private:
  /// Other work fills the gaps between accesses, and between products of matrices.
  u32 start_of(u32 index) const {
    const Inst& inst = code_[index];
    const u32 pipe_free_at = inst.opcode == Opcode::matrix_product ? tensor_free_at_
                             : inst.qualifiers.size != 0           ? memory_free_at_
                                                                   : 0;
    return std::max({now_, ready_at_[index], pipe_free_at, is_slow_load(inst) ? staged_at_ : 0});
  }

  /// The operation that can start soonest, and of those the one with the longest chain after it.
  u32 choose() const {
    const auto rank = [this](u32 index) { return std::pair(start_of(index), -i64{graph_[index].chain}); };
    u32 best = oldest_;
    int most_live = pressure_.now(), most_predicates = predicates_.now(), reserved = 0, loads_passed = 0,
        promised = 0;
    for (u32 index = oldest_; index < std::min<std::size_t>(oldest_ + kLookAhead, code_.size()); ++index) {
      if (is_issued_[index]) continue;
      const Dependences& node = graph_[index];
      const bool passes_load = loads_passed != 0 || reserved != 0;
      if (node.predecessors == 0 && !(passes_load && is_global_store(code_[index])) &&
          rank(index) < rank(best)) {
        const int growth = pressure_.growth(index);
        const bool is_urgent = node.feeds_slow_load || code_[index].opcode == Opcode::load ||
                               node.chain + kMostSlack >= graph_[oldest_].chain;
        const int budget = node.feeds_slow_load    ? budget_.far
                           : is_load(code_[index]) ? budget_.near
                                                   : std::min(budget_.near, budget_.far);
        const int room = budget - reserved;
        const bool fits = (growth <= 0 || std::max(most_live, pressure_.now() + promised) + growth <= room) &&
                          (most_predicates < predicate_budget_ || predicates_.growth(index) <= 0);
        if (fits && (is_urgent || (growth <= 0 && index - oldest_ < kNearby))) best = index;
      }
      most_live = std::max(most_live, pressure_.at(index));
      most_predicates = std::max(most_predicates, predicates_.at(index));
      if (!is_slow_load(code_[index])) continue;
      if (node.follows_load) {
        reserved = kAddressRegisters;
        continue;
      }
      if (++loads_passed > kLoadsPassed) break;
      // Otherwise narrow loads would take each register that comes free, and a wide one would start last.
      if (const int words = code_[index].results.size(); words > 1) promised += words;
    }
    return best;
  }

  const std::vector<Inst>& code_;
  std::vector<Dependences> graph_;
  Pressure pressure_, predicates_;
  Budget budget_;
  int predicate_budget_;
  std::vector<u32> ready_at_;
  std::vector<bool> is_issued_;
  u32 oldest_ = 0, now_ = 0, tensor_free_at_ = 0, memory_free_at_ = 0, staged_at_ = 0;
};

/// Lanes in two arms of a branch may exchange with each other, and then both arms have to keep their order.
std::vector<bool> find_ordered_exchanges(const Function& function) {
  const auto exchanges = [](const Block& block) {
    return std::ranges::any_of(block.code,
                               [](const Inst& inst) { return has_trait(inst.opcode, exec::kExchange); });
  };
  if (std::ranges::none_of(function.blocks, exchanges)) return std::vector<bool>(function.blocks.size());
  std::vector<bool> is_ordered = Waiting(function).may_be_apart;
  const Flow flow(function);
  BlockId last = 0;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    if (!is_ordered[id] || !exchanges(function.blocks[id])) continue;
    if (!flow.dominates(std::exchange(last, id), id)) return is_ordered;
  }
  return std::vector<bool>(function.blocks.size());
}

}  // namespace

void schedule(Function& function) {
  const std::vector<bool> is_ordered = find_ordered_exchanges(function);
  const RegisterDemand demand(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Inst>& code = function.blocks[id].code;
    const Pressure pressure = demand.pressure(id, code);
    const u32 limit = function.register_limit;
    const int spare = static_cast<int>(limit) - demand.set_aside(id) - pressure.peak();
    const int usual_far = kUsualSpare + static_cast<int>(far_loads(code).words_of(1));
    // ptxas always finds room to work on a second load from shared memory.
    const Loads near = near_loads(code);
    const int least = near.count > 1 ? static_cast<int>(near.words_of(1)) + 1 : 0;
    const Budget budget{
        pressure.peak() + std::max(likely_spare(spare - kLastRegisters, kUsualSpare, limit), least),
        pressure.peak() + std::max(likely_spare(spare - kLostRegisters, usual_far, limit), least)};
    code = ListScheduler(code, find_dependences(code, !is_ordered[id], function.blocks[id].condition),
                         pressure, demand.predicate_pressure(id, code), budget)
               .run();
  }
}

}  // namespace warpsim::lower
