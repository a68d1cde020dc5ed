// Decides which loops ptxas would unroll. The limits were found by giving it loops of growing size.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "lower/analysis/differing.hpp"
#include "lower/passes/loop_copier.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// Unrolling stops once it has added this many operations to a kernel.
constexpr u64 kMostGrowth = 100'000;

/// What ptxas weighs of one iteration.
struct Body {
  u64 size = 0;
  u64 folded = 0;  ///< The part that is constant in each copy, such as the counter's step and its test.
  u64 steps = 0;   ///< Of the other values that change by a constant.
  u64 conditional = 0, longest_arm = 0;
  u64 global_loads = 0, shared_loads = 0;
  bool has_call = false;
  bool needs_whole_warp = false;
  bool stores_where_it_loads = false;  ///< To the same space, and not through a pointer that it steps.

  u64 work() const { return std::max(size, folded + 1) - folded; }
};

/// By then ptxas has joined products and sums, but nothing else, and has not split what has 64 bits.
u64 weight_of(const Inst& inst) {
  using enum Opcode;
  constexpr std::array kPairs{add3,     shift_add, funnel_add, shift_right_add_s, shift_right_add_u,
                              min_max3, logic3,    test_bits};
  if (inst.qualifiers.size != 0 || std::ranges::count(kPairs, inst.opcode) != 0) return 2;
  if (inst.opcode == add64 || inst.opcode == sub64 || has_trait(inst.opcode, exec::kComparison)) return 1;
  return std::min<u64>(inst.issued().size(), has_trait(inst.opcode, exec::kFloat32) ? 8 : 2);
}

bool is_step(const Inst& inst) {
  return (inst.opcode == Opcode::add || inst.opcode == Opcode::add64) && inst.sources[0].is_reg() &&
         inst.sources.back().is_literal() && inst.sources[inst.results.size()].is_literal();
}

/// For each word that is another plus a literal, that other.
std::unordered_map<Reg, Value> find_steps(const Function& function, const CountedLoop& loop) {
  std::unordered_map<Reg, Value> stepped_from;
  for (const BlockId id : loop.blocks) {
    for (const Inst& inst : function.blocks[id].code) {
      for (std::size_t word = 0; word < inst.results.size() && is_step(inst); ++word)
        stepped_from[inst.results[word]] = inst.sources[word];
    }
  }
  return stepped_from;
}

Body weigh(const Function& fused, const CountedLoop& loop) {
  std::unordered_map<Reg, Value> stepped_from = find_steps(fused, loop);
  std::unordered_set<Reg> carried, known;
  for (const Phi& phi : fused.blocks[loop.header].phis) {
    carried.insert(phi.result);
    const auto is_foreseen = [&](const auto& way) {
      if (way.first != loop.latch) return way.second.is_literal();
      return way.second.is_reg() && stepped_from[way.second.id] == Value::reg(phi.result);
    };
    if (std::ranges::all_of(phi.inputs, is_foreseen)) known.insert(phi.result);
  }
  const auto is_known = [&](Value value) {
    return value.is_reg() ? known.contains(value.id) : value.kind != Value::Kind::launch_word;
  };
  std::unordered_set<Space> loaded, stored;
  Body body{.size = loop.blocks.size(), .folded = 1};
  for (const BlockId id : loop.blocks) {
    const u64 before = body.size;
    for (const Inst& inst : fused.blocks[id].code) {
      body.size += weight_of(inst);
      if (is_pure(inst) && inst.opcode != Opcode::special && std::ranges::all_of(inst.sources, is_known)) {
        known.insert(inst.results.begin(), inst.results.end());
        body.folded += weight_of(inst);
      } else if (is_step(inst) && carried.contains(inst.sources[0].id)) {
        ++body.steps;
      }
      if (inst.opcode == Opcode::load) loaded.insert(inst.qualifiers.space);
      if (inst.opcode == Opcode::store && !(inst.sources[0].is_reg() && carried.contains(inst.sources[0].id)))
        stored.insert(inst.qualifiers.space);
      body.global_loads += is_slow_load(inst) ? 1 : 0;
      body.shared_loads += inst.opcode == Opcode::load && inst.qualifiers.space == Space::shared ? 1 : 0;
      body.has_call |= has_branch_inside(inst) || inst.opcode == Opcode::atomic;
      body.needs_whole_warp |=
          inst.opcode == Opcode::barrier || has_trait(inst.opcode, exec::kExchange | exec::kWholeWarp);
    }
    if (std::ranges::binary_search(loop.conditional_blocks, id)) {
      body.conditional += body.size - before;
      body.longest_arm = std::max(body.longest_arm, body.size - before);
    }
  }
  body.stores_where_it_loads = std::ranges::any_of(stored, [&](Space to) { return loaded.contains(to); });
  return body;
}

/// The more of a loop folds away, the larger it may grow.
bool unrolls_fully(const Body& body, u64 trips) {
  constexpr u64 kIfAllFolds = 8400, kLeast = 390, kMost = 4000;
  return trips <= std::clamp(kIfAllFolds * body.folded / body.size, kLeast, kMost) / body.work();
}

/// The copies in a loop whose trips are known, but too many.
u64 partial_copies(const Body& body) {
  constexpr u64 kLimit = 256, kFewest = 4;
  const u64 copies = kLimit / (std::max(body.work(), body.steps + 1) - body.steps);
  return copies >= kFewest ? copies : 1;
}

/// Loads make unrolling worth more, since they can then overlap.
bool unrolls_at_run_time(const Body& body) {
  constexpr u64 kPlain = 22, kWithGlobalLoads = 51, kEachSharedLoad = 5, kLargest = 100;
  const u64 limit =
      std::max(body.global_loads != 0 ? kWithGlobalLoads : 0, kPlain + kEachSharedLoad * body.shared_loads);
  return body.size <= std::min(limit, kLargest);
}

/// The copies of the body in the main loop. Zero is for unrolling at run time, and one for not at all.
u64 choose_copies(const CountedLoop& loop, const Body& body, bool trips_differ) {
  constexpr u64 kMostConditional = 10;  // What predication will remove.
  if (loop.trips && unrolls_fully(body, *loop.trips)) return *loop.trips;
  if (body.has_call || (body.needs_whole_warp ? body.conditional : body.longest_arm) > kMostConditional)
    return 1;
  if (loop.trips) return std::min(partial_copies(body), *loop.trips);
  if (trips_differ && body.stores_where_it_loads) return 1;
  // Lanes with equal trips must choose the same copy, but a count that wraps round isn't foreseen.
  const bool lanes_agree = !loop.stops_on_equality() || loop.start || loop.bound.is_literal();
  return unrolls_at_run_time(body) && (lanes_agree || !body.needs_whole_warp) ? 0 : 1;
}

}  // namespace

void unroll_loops(Function& function) {
  std::vector<CountedLoop> loops = find_counted_loops(function);
  std::erase_if(loops, [&](const CountedLoop& loop) {
    return std::ranges::any_of(loop.blocks, [&](BlockId id) { return function.blocks[id].no_unroll; });
  });
  if (loops.empty()) return;
  Function fused = function;
  fuse(fused);
  remove_dead_code(fused);

  const std::vector<bool> differs = find_differing(function);
  std::vector<std::pair<const CountedLoop*, u64>> chosen;
  u64 growth = 0;
  for (CountedLoop& loop : loops) {
    std::ranges::sort(loop.conditional_blocks);
    const Body body = weigh(fused, loop);
    const u64 copies = choose_copies(loop, body, differs[loop.test.results[0]]);
    if (copies == 1 || growth > kMostGrowth) continue;
    growth += 2 * std::max<u64>(copies, LoopCopier::kRunTimeCopies) * body.size;
    chosen.emplace_back(&loop, copies);
  }
  if (chosen.empty()) return;

  // Without phis, a copy of a block can use the same registers.
  replace_phis(function);
  for (const auto& [loop, copies] : chosen) {
    LoopCopier copier(function, *loop);
    copies == 0 ? copier.unroll_at_run_time() : copier.unroll_known_trips(copies);
  }
  for (const auto pass : {tidy_blocks, enter_ssa, remove_dead_code, simplify, remove_dead_code})
    pass(function);
}

}  // namespace warpsim::lower
