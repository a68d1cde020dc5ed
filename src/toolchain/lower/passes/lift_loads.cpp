// Where a branch skips to, all the lanes that came to the branch go on. So ptxas starts the loads from there
// before the branch, as far as it has registers for them and no store is in their way.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "lower/analysis/register_demand.hpp"
#include "lower/analysis/skips.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// That one branch skips, with its own, and from a load to where it goes.
constexpr u32 kMostBlocks = 4, kMostOperations = 2000;
/// The operations that may come along with a load: one that makes its address, and loads of parameters.
constexpr std::size_t kLongestAddress = 3;
constexpr int kSpareRegisters = 2;

bool computes(const Inst& inst) { return is_pure(inst) && !inst.issued().uses(Unit::system); }

/// What a load would have to pass.
class Obstacles {
 public:
  void add(const Inst& inst) {
    add_registers(inst);
    for (const Reg result : inst.results) is_written_[result] = true;
    is_closed_ |= has_branch_inside(inst);
    if (!has_effect(inst) || inst.opcode == Opcode::filler) return;
    const Space space = inst.qualifiers.space;
    const bool is_plain =
        (inst.opcode == Opcode::store || inst.opcode == Opcode::atomic) && space != Space::generic;
    is_closed_ |= !is_plain || inst.qualifiers.is_coherent();
    stored_.insert(space);
  }
  void add_registers(const Inst& inst) {
    for (const Reg result : inst.results) is_written_.try_emplace(result);
    inst.each_read([this](Reg reg) { is_written_.try_emplace(reg); });
  }
  bool names(Reg reg) const { return is_written_.contains(reg); }
  bool is_closed() const { return is_closed_; }
  bool writes(Reg reg) const { return names(reg) && is_written_.at(reg); }
  bool may_change(const Inst& load) const {
    return !load.qualifiers.is_invariant && !stored_.empty() &&
           (load.qualifiers.space == Space::generic || stored_.contains(load.qualifiers.space));
  }

 private:
  std::unordered_map<Reg, bool> is_written_;  ///< For each register that is named.
  std::unordered_set<Space> stored_;
  bool is_closed_ = false;
};

class LoadLifter {
 public:
  explicit LoadLifter(Function& function)
      : blocks_(function.blocks),
        predecessors_(predecessors_of(function)),
        writes_(function.register_count()) {
    const RegisterDemand demand(function);
    for (BlockId id = 0; id < blocks_.size(); ++id) {
      free_.push_back(static_cast<int>(function.register_limit) - kSpareRegisters - demand.set_aside(id) -
                      demand.pressure(id, blocks_[id].code).peak());
      for (const Inst& inst : blocks_[id].code) {
        for (const Reg result : inst.results) ++writes_[result];
      }
    }
  }

  /// Returns the last block that has had all its loads lifted, or else the head. Once some have taken all the
  /// registers, the rest of a row of branches gets no second batch.
  BlockId lift_into(BlockId head) {
    Obstacles obstacles;
    u32 operations = 0;
    BlockId from = head;
    is_full_ = false;
    for (BlockId join = 0; (join = join_of(from)) != kNone; from = join) {
      for (BlockId id = from + 1; id <= join; ++id) operations += blocks_[id].code.size() + 1;
      if (operations > kMostOperations) break;
      for (BlockId id = from + 1; id < join; ++id) {
        for (const Inst& inst : blocks_[id].code) obstacles.add(inst);
      }
      if (!lift_from(join, head, obstacles)) break;
    }
    if (is_full_ && from != head) {
      while (join_of(from) != kNone) from = join_of(from);
    }
    return from;
  }

 private:
  BlockId join_of(BlockId head) const {
    const BlockId join = end_of_skip(blocks_, predecessors_, head, kMostBlocks);
    return join != kNone && blocks_[head + 1].may_diverge ? join : kNone;
  }

  /// False if no later load should be lifted either.
  bool lift_from(BlockId join, BlockId head, Obstacles& obstacles) {
    std::vector<Inst>& code = blocks_[join].code;
    std::unordered_map<Reg, std::size_t> writers;  // Of the operations that stay, so far.
    std::vector<bool> is_lifted(code.size());
    bool goes_on = true;
    for (std::size_t index = 0; index < code.size() && goes_on && !obstacles.is_closed(); ++index) {
      const Inst& inst = code[index];
      std::vector<std::size_t> slice;
      if (inst.opcode == Opcode::load && !has_effect(inst) && !obstacles.may_change(inst)) {
        goes_on = gather(code, index, writers, is_lifted, obstacles, slice) &&
                  std::ranges::count_if(slice, [&](std::size_t at) { return computes(code[at]); }) <= 1 &&
                  take_registers(head, join, inst.results.size());
        if (goes_on) move_up(code, slice, head, is_lifted);
      }
      if (is_lifted[index]) continue;
      for (const Reg result : inst.results) writers[result] = index;
      obstacles.add_registers(inst);
      if (!is_pure(inst) || has_branch_inside(inst)) obstacles.add(inst);
    }
    std::vector<Inst> kept;
    for (std::size_t index = 0; index < code.size(); ++index) {
      if (is_lifted[index]) continue;
      kept.push_back(code[index]);
      obstacles.add(code[index]);
    }
    code = std::move(kept);
    return goes_on && !obstacles.is_closed();
  }

  /// Adds an operation to `slice`, after those of its block that it needs. False if they can't all move.
  bool gather(const std::vector<Inst>& code, std::size_t index,
              const std::unordered_map<Reg, std::size_t>& writers, const std::vector<bool>& is_lifted,
              const Obstacles& obstacles, std::vector<std::size_t>& slice, std::size_t depth = 0) const {
    const Inst& inst = code[index];
    bool can_move =
        depth <= kLongestAddress && inst.guard == kTrue && std::ranges::all_of(inst.results, [&](Reg reg) {
          return writes_[reg] == 1 || (depth == 0 && !obstacles.names(reg));
        });
    inst.each_read([&](Reg reg) {
      const auto writer = writers.find(reg);
      if (writer == writers.end()) {
        can_move &= !obstacles.writes(reg);
      } else if (!is_lifted[writer->second] && std::ranges::count(slice, writer->second) == 0) {
        can_move = can_move && writer->second < index && is_pure(code[writer->second]) &&
                   gather(code, writer->second, writers, is_lifted, obstacles, slice, depth + 1);
      }
    });
    slice.push_back(index);
    return can_move && slice.size() <= kLongestAddress + 1;
  }

  bool take_registers(BlockId head, BlockId join, int count) {
    const std::span between = std::span(free_).subspan(head, join - head);
    is_full_ = std::ranges::min(between) < count;
    if (is_full_) return false;
    for (int& free : between) free -= count;
    return true;
  }

  void move_up(const std::vector<Inst>& code, const std::vector<std::size_t>& slice, BlockId head,
               std::vector<bool>& is_lifted) {
    for (const std::size_t index : slice) {
      add_before_branch(blocks_[head], code[index]);
      is_lifted[index] = true;
    }
  }

  std::vector<Block>& blocks_;
  BlockLists predecessors_;
  std::vector<u32> writes_;
  std::vector<int> free_;  ///< Registers, in each block.
  bool is_full_ = false;
};

}  // namespace

void lift_loads(Function& function) {
  LoadLifter lifter(function);
  for (BlockId id = 0; id < function.blocks.size();) id = lifter.lift_into(id) + 1;
}

}  // namespace warpsim::lower
