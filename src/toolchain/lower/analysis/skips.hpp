// Branches that skip some blocks, after which all the lanes go on together. For blocks that are laid out.
#pragma once

#include <algorithm>

#include "lower/analysis/flow.hpp"

namespace warpsim::lower {

/// Where the head's branch skips to, if nothing else leads into what it skips, and the branches there only
/// skip or repeat a part of it. An `else` or an `||` is in the way. It looks at no more than `most` blocks.
inline BlockId end_of_skip(const std::vector<Block>& blocks, const BlockLists& predecessors, BlockId head,
                           u32 most) {
  if (blocks[head].successors.size() != 2) return kNone;
  const BlockId join = std::ranges::max(blocks[head].successors);
  if (join <= head + 1 || join - head > most) return kNone;
  for (BlockId id = head; id < join; ++id) {
    const auto& successors = blocks[id].successors;
    const auto leaves = [&](BlockId to) { return to <= head || to > join; };
    const auto enters = [&](BlockId from) { return from < head || from >= join; };
    if (std::ranges::count(successors, id + 1) == 0 || std::ranges::any_of(successors, leaves) ||
        std::ranges::any_of(predecessors[id + 1], enters))
      return kNone;
  }
  return join;
}

/// Adds an operation to a block that branches. The instruction that sets the meeting point stays last.
inline void add_before_branch(Block& head, const Inst& inst) {
  const bool sets_meeting = !head.code.empty() && head.code.back().opcode == Opcode::filler;
  head.code.insert(head.code.end() - (sets_meeting ? 1 : 0), inst);
}

}  // namespace warpsim::lower
