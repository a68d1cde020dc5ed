#include <algorithm>

#include "lower/analysis/flow.hpp"
#include "lower/analysis/liveness.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

// The longest arm that ptxas predicates, in instructions. It goes further where that lets loads start early.
constexpr std::size_t kLongestArm = 7;
constexpr std::size_t kLongestArmWithLoads = 16;

class Predicator {
 public:
  explicit Predicator(Function& function)
      : blocks_(function.blocks), liveness_(function), predecessors_(predecessors_of(function)) {}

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
    std::size_t length = 0;
    bool loads = false;
    for (const Inst& inst : arm.code) {
      const bool is_plain = is_pure(inst) || inst.details.size != 0;
      if (!is_plain || inst.guard != kTrue || std::ranges::count(inst.results, condition.id) != 0)
        return kNone;
      if (inst.issued().find('b') != std::string_view::npos) return kNone;  // Its expansion has a branch.
      length += inst.issued().size();
      loads |= inst.opcode == Opcode::load && inst.details.space == Space::global;
    }
    return length <= (loads ? kLongestArmWithLoads : kLongestArm) ? arm.successors[0] : kNone;
  }

  /// `elsewhere` is where the lanes that fail the guard were going.
  void absorb(Block& block, BlockId arm, Value guard, BlockId elsewhere) {
    for (Inst inst : blocks_[arm].code) {
      inst.guard = guard;
      inst.merges =
          std::ranges::any_of(inst.results, [&](Reg reg) { return liveness_.is_live_in(elsewhere, reg); });
      block.code.push_back(inst);
    }
  }

  std::vector<Block>& blocks_;
  Liveness liveness_;
  BlockLists predecessors_;
};

}  // namespace

void predicate_branches(Function& function) {
  Predicator predicator(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) predicator.visit(id);
  tidy_blocks(function);
}

}  // namespace warpsim::lower
