// If a loop's exits lead to different places, ptxas lets lanes meet only where all those ways do. So the
// lanes that leave in each lap run the loop's tail, the blocks before that place, by themselves.
#include "lower/passes/running_order.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace warpsim::lower {
namespace {

/// In instructions. Moving a tail takes two more branches, which would outweigh repeating a shorter one.
constexpr std::size_t kShortestTail = 12;
constexpr BlockId kMostTailBlocks = 256;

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
    if (!block.may_diverge || block.successors.empty() || tail.size() > kMostTailBlocks ||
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

}  // namespace

std::vector<BlockId> running_order(const Function& function) {
  const std::vector<Block>& blocks = function.blocks;
  std::vector<u32> tails(blocks.size());  // That each block is in.
  for (BlockId latch = 0; latch < blocks.size(); ++latch) {
    for (const BlockId header : blocks[latch].successors) {
      if (header > latch) continue;
      for (const BlockId id : find_tail(blocks, header, latch)) ++tails[id];
    }
  }
  std::vector<BlockId> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](BlockId id) { return tails[id]; });
  return order;
}

}  // namespace warpsim::lower
