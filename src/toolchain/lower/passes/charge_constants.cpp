// The instructions that bring constants to hand. Here they are operands already, so only the cost is left.
#include <algorithm>

#include "lower/analysis/constants.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// After its stack pointer, the GPU loads the descriptor of global memory, and works out where its own
/// variables are in shared memory and on the stack.
u32 prologue_length(const Function& function) {
  const bool uses_global_memory = std::ranges::any_of(function.blocks, [](const Block& block) {
    return std::ranges::any_of(block.code, [](const Inst& inst) { return inst.qualifiers.size != 0; });
  });
  return (uses_global_memory ? 1 : 0) + (function.program.shared_bytes != 0 ? 3 : 0) +
         (function.program.stack_bytes != 0 ? 1 : 0);
}

constexpr std::size_t kMostDoublesKept = 16;

/// Those that a block shortly before this one, in the same loop, has left in uniform registers.
std::set<u64> doubles_before(BlockId block, const Flow& flow, const std::vector<std::set<u64>>& doubles) {
  constexpr BlockId kMostBlocksBack = 4;
  for (BlockId id = block; id-- > block - std::min(block, kMostBlocksBack);) {
    if (flow.dominates(id, block) && flow.loop_of(id) == flow.loop_of(block)) return doubles[id];
  }
  return {};
}

/// Puts a pair of uniform moves before each use of a long literal, where the warp has to wait anyway. Returns
/// how many of `moves` are left.
u32 spread_moves(Block& block, u32 moves) {
  if (moves == 0) return 0;
  std::vector<Inst> code;
  for (Inst& inst : block.code) {
    for (unsigned i = 0; has_trait(inst.opcode, exec::kFloat64) && i + 1 < inst.sources.size(); i += 2) {
      if (moves == 0 || !inst.pair(i).is_literal() || inst.sources[i].id == 0) continue;
      code.push_back(filler("uu", inst.origin));
      moves -= 2;
    }
    code.push_back(std::move(inst));
  }
  block.code = std::move(code);
  return moves;
}

/// Some instructions of the uniform datapath, and then some moves.
void add_work(Block& block, u32 uniform, u32 moves) {
  constexpr Recipe kWork = "uuuuuuuuuuuuuuuuuuuuuuuuuuuuuuuu", kMoves = "eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee";
  const Origin origin = block.code.empty() ? block.origin : block.code[0].origin;
  std::vector<Inst> fillers;
  for (const auto& [work, length] : {std::pair(kWork, uniform), {kMoves, moves}}) {
    for (u32 done = 0; done < length; done += work.size())
      fillers.push_back(filler(work.first(length - done), origin));
  }
  block.code.insert(block.code.begin(), fillers.begin(), fillers.end());
}

}  // namespace

void charge_constants(Function& function) {
  const Flow flow(function);
  std::vector<u32> lengths(function.blocks.size()), moves(function.blocks.size());
  const std::vector<bool> is_uniform = uniform_registers(function);
  std::vector<std::set<u64>> doubles(function.blocks.size());
  lengths[0] = prologue_length(function);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    const BlockId header = flow.loop_of(id);
    const ConstantCosts costs(function.blocks[id], header != kNone, is_uniform,
                              doubles_before(id, flow, doubles));
    if (costs.doubles.size() <= kMostDoublesKept) doubles[id] = costs.doubles;
    lengths[id] += spread_moves(function.blocks[id], costs.uniform_moves);
    moves[id] = costs.moves;
    // Only an innermost loop keeps its launch words. Anywhere else, each block loads them again.
    if (header == kNone || !flow.is_innermost(header)) {
      lengths[id] += costs.loads;
    } else if (const BlockId before = flow.hoisting_place(header); before != kNone) {
      lengths[before] += costs.loads;
    }
  }
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    add_work(function.blocks[id], lengths[id], moves[id]);
  // The stack pointer comes as a parameter does, whether or not there is a stack.
  Block& entry = function.blocks[0];
  entry.code.insert(entry.code.begin(),
                    filler("s", entry.code.empty() ? entry.origin : entry.code[0].origin));
}

}  // namespace warpsim::lower
