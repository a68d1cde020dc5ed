// If a loop's exits lead to different places, ptxas lets lanes meet only where all those ways do. So the
// lanes that leave in each lap run the loop's tail, the blocks before that place, by themselves. Nor do
// lanes wait for those that retry a compare-and-swap: they go on with the loop around it.
#include "lower/passes/running_order.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace warpsim::lower {
namespace {

/// In instructions. Moving a tail takes two more branches, which would outweigh repeating a shorter one.
constexpr std::size_t kShortestTail = 12;
constexpr BlockId kMostBlocksMoved = 256;

/// Whether a program could tell that lanes are apart.
bool may_need_other_lanes(const Inst& inst) {
  if (is_pure(inst) || inst.opcode == Opcode::filler || inst.opcode == Opcode::delay) return false;
  const Space space = inst.qualifiers.space;
  return (inst.opcode != Opcode::load && inst.opcode != Opcode::store) || inst.qualifiers.is_coherent() ||
         space == Space::shared || space == Space::generic;
}

/// Of the loop from `header` to `latch`. Empty if lanes should wait for each other at the loop's end.
std::vector<BlockId> find_tail(const std::vector<Block>& blocks, BlockId header, BlockId latch) {
  std::set<BlockId> ahead;
  for (BlockId id = header; id <= latch; ++id) {
    for (const BlockId to : blocks[id].successors) {
      if (to > latch && !blocks[to].only_exits()) ahead.insert(to);
    }
  }
  std::vector<BlockId> tail;
  std::size_t length = 0;
  while (ahead.size() > 1) {
    const BlockId id = tail.emplace_back(ahead.extract(ahead.begin()).value());
    const Block& block = blocks[id];
    if (!block.may_diverge || block.successors.empty() || tail.size() > kMostBlocksMoved ||
        std::ranges::any_of(block.code, may_need_other_lanes))
      return {};
    for (const Inst& inst : block.code) length += inst.issued().size();
    for (const BlockId to : block.successors) {
      // An exit from two loops at once does get a meeting point after the inner one.
      if (blocks[to].only_exits() || (to <= id && !std::ranges::binary_search(tail, to))) return {};
      if (to > id) ahead.insert(to);
    }
  }
  // The place where the ways meet may be within a loop that began in the tail.
  const auto returns = [&](const Block& block) {
    return std::ranges::any_of(block.successors,
                               [&](BlockId to) { return std::ranges::binary_search(tail, to); });
  };
  if (length < kShortestTail || std::any_of(blocks.begin() + *ahead.begin(), blocks.end(), returns))
    return {};
  return tail;
}

bool is_swap(const Inst& inst) {
  return inst.opcode == Opcode::atomic && inst.qualifiers.space == Space::global &&
         inst.qualifiers.as<exec::AtomicKind>() == exec::AtomicKind::compare_swap;
}

/// Whether the block only repeats a compare-and-swap that failed in the block before it.
bool retries(const std::vector<Block>& blocks, BlockId id) {
  return std::ranges::count(blocks[id].successors, id) != 0 &&
         std::ranges::any_of(blocks[id].code, is_swap) && blocks[id - 1].successors.size() == 2 &&
         std::ranges::any_of(blocks[id - 1].code, is_swap);
}

/// The blocks of a loop with retries, but for those. Empty if it has none, or if its lanes should keep
/// together.
std::vector<BlockId> find_first_tries(const std::vector<Block>& blocks, BlockId header, BlockId latch) {
  const auto is_harmless = [](const Inst& inst) { return is_swap(inst) || !may_need_other_lanes(inst); };
  if (latch - header > kMostBlocksMoved) return {};
  std::vector<BlockId> others;
  for (BlockId id = header; id <= latch; ++id) {
    if (!std::ranges::all_of(blocks[id].code, is_harmless)) return {};
    if (id == header || !retries(blocks, id)) others.push_back(id);
  }
  return others.size() <= latch - header ? others : std::vector<BlockId>();
}

}  // namespace

std::vector<BlockId> running_order(const Function& function) {
  const std::vector<Block>& blocks = function.blocks;
  std::vector<u32> urgency(blocks.size());
  for (BlockId latch = 0; latch < blocks.size(); ++latch) {
    for (const BlockId header : blocks[latch].successors) {
      if (header > latch) continue;
      for (const BlockId id : find_tail(blocks, header, latch)) ++urgency[id];
      for (const BlockId id : find_first_tries(blocks, header, latch)) ++urgency[id];
    }
  }
  std::vector<BlockId> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](BlockId id) { return urgency[id]; });
  return order;
}

}  // namespace warpsim::lower
