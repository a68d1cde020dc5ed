#include <algorithm>
#include <unordered_set>

#include "lower/analysis/differing.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/analysis/liveness.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

// The longest arm that ptxas predicates, in instructions. It goes further where that lets loads start early.
// A branch that all lanes take alike is cheaper, since it needs no meeting point.
constexpr std::size_t kLongestArm = 8, kLongestUniformArm = 6;
constexpr std::size_t kLongestArmWithLoads = 20;

bool loads_slowly(const Block& block) { return std::ranges::any_of(block.code, is_slow_load); }

/// The pointers among the parameters that it indexes. Beside the scale there is no room for one, so each is
/// loaded.
std::size_t count_indexed_pointers(const Block& block) {
  constexpr std::array kIndexing{Opcode::mad_wide_s, Opcode::mad_wide_u, Opcode::shift_add};
  std::unordered_set<u32> words;
  for (const Inst& inst : block.code) {
    if (std::ranges::count(kIndexing, inst.opcode) == 0) continue;
    const Value base = inst.sources[inst.opcode == Opcode::shift_add ? 1 : 2];
    if (base.kind == Value::Kind::launch_word) words.insert(base.id);
  }
  return words.size();
}

class Predicator {
 public:
  explicit Predicator(Function& function)
      : blocks_(function.blocks),
        liveness_(function),
        predecessors_(predecessors_of(function)),
        differs_(find_differing(function)),
        is_absorbed_(blocks_.size()) {
    for (const Block& block : blocks_) has_loads_.push_back(loads_slowly(block));
  }

  void visit(BlockId id) {
    Block& block = blocks_[id];
    if (block.successors.size() != 2) return;
    const std::array arms{block.successors[0], block.successors[1]};
    const std::array guards{block.condition, !block.condition};
    const std::array joins{join_after(arms[0], block.condition), join_after(arms[1], block.condition)};
    if (joins[0] != kNone && joins[0] == joins[1]) {
      absorb(block, arms[0], guards[0], arms[1]);
      absorb(block, arms[1], guards[1], joins[0]);
      block.successors = {joins[0], joins[0]};
      return;
    }
    for (unsigned side = 0; side < 2; ++side) {
      const bool only_copies = std::ranges::all_of(blocks_[arms[side]].code, is_copy);
      if (joins[side] == kNone || (joins[side] != arms[1 - side] && !only_copies)) continue;
      absorb(block, arms[side], guards[side], arms[1 - side]);
      block.successors[side] = joins[side];
      return;
    }
  }

 private:
  /// Where an arm leads, if it can run under a guard.
  BlockId join_after(BlockId id, Value condition) const {
    const Block& arm = blocks_[id];
    if (predecessors_[id].size() != 1 || arm.successors.size() != 1) return kNone;
    if (blocks_[arm.successors[0]].only_exits()) return kNone;  // An exit with a guard is cheaper.
    std::size_t length = count_indexed_pointers(arm);
    for (const Inst& inst : arm.code) {
      const bool is_plain = is_pure(inst) || inst.opcode == Opcode::load || inst.opcode == Opcode::store ||
                            inst.opcode == Opcode::copy_async || inst.opcode == Opcode::copy_bulk ||
                            inst.opcode == Opcode::mbarrier_update || inst.opcode == Opcode::image_read;
      if (!is_plain || has_branch_inside(inst) || inst.guard != kTrue) return kNone;
      if (std::ranges::count(inst.results, condition.id) != 0) return kNone;
      length += inst.issued().size();
    }
    return length <= longest(id) ? arm.successors[0] : kNone;
  }

  std::size_t longest(BlockId arm) const {
    if (has_loads_[arm]) return has_loads_nearby(arm) ? kLongestArmWithLoads : 0;
    const BlockId head = predecessors_[arm][0], join = blocks_[arm].successors[0];
    const bool parts_loads = has_loads_[head] && has_loads_[join] && join > arm;
    if (parts_loads) return kLongestArmWithLoads;
    const Value condition = blocks_[head].condition;
    return condition.is_reg() && differs_[condition.id] ? kLongestArm : kLongestUniformArm;
  }

  /// Skipping a slow load saves much, so it is predicated only to overlap with others, or in an if-else.
  bool has_loads_nearby(BlockId arm) const {
    const BlockId head = predecessors_[arm][0], join = blocks_[arm].successors[0];
    if (has_loads_[join] && join > arm) return true;
    if (std::ranges::any_of(blocks_[join].successors,
                            [&](BlockId next) { return next > join && has_loads_[next]; }))
      return true;
    if (std::ranges::any_of(predecessors_[head], [&](BlockId from) {
          return from < head && is_absorbed_[from] && has_loads_[from];
        }))
      return true;
    if (std::ranges::any_of(blocks_[head].successors, [&](BlockId to) {
          return to != arm && to != join && !std::ranges::all_of(blocks_[to].code, is_copy);
        }))
      return true;
    return has_loads_[head] && !condition_needs_load(blocks_[head]);
  }

  /// Whether the branch waits for the block's last slow load, so that nothing could overlap with it.
  static bool condition_needs_load(const Block& block) {
    std::unordered_set<Reg> needed{block.condition.id};
    for (auto inst = block.code.rbegin(); inst != block.code.rend(); ++inst) {
      const bool is_needed =
          std::ranges::any_of(inst->results, [&](Reg reg) { return needed.contains(reg); });
      if (is_slow_load(*inst)) return is_needed;
      if (is_needed) inst->each_read([&](Reg reg) { needed.insert(reg); });
    }
    return false;
  }

  /// `elsewhere` is where the lanes that fail the guard were going.
  void absorb(Block& block, BlockId arm, Value guard, BlockId elsewhere) {
    is_absorbed_[arm] = true;
    for (Inst inst : blocks_[arm].code) {
      inst.merges =
          std::ranges::any_of(inst.results, [&](Reg reg) { return liveness_.is_live_in(elsewhere, reg); });
      // A copy that harms no other lane needn't wait for the condition.
      if (inst.merges || !is_copy(inst)) inst.guard = guard;
      block.code.push_back(inst);
    }
  }

  std::vector<Block>& blocks_;
  Liveness liveness_;
  BlockLists predecessors_;
  std::vector<bool> differs_, has_loads_, is_absorbed_;
};

}  // namespace

void predicate_branches(Function& function) {
  Predicator predicator(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) predicator.visit(id);
  tidy_blocks(function);
}

}  // namespace warpsim::lower
