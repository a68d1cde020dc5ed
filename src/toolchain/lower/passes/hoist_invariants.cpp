#include <algorithm>

#include "lower/analysis/definitions.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {

// Only out of a loop that holds no other, and only a few: each takes a register for the whole loop.
void hoist_invariants(Function& function) {
  constexpr u32 kMostForEachLoop = 16;
  const Flow flow(function);
  const Definitions definitions(function);
  std::vector<bool> is_hoisted(function.register_count());
  std::vector<std::vector<Inst>> hoisted(function.blocks.size());
  for (const BlockId id : flow.order()) {
    const BlockId before = flow.hoisting_place(id);
    if (before == kNone || !flow.is_innermost(flow.loop_of(id))) continue;
    const auto is_invariant = [&](Value value) {
      return flow.is_known_before(flow.loop_of(id), definitions.block_of(value)) ||
             (is_hoisted[value.id] && flow.loop_of(definitions.block_of(value)) == flow.loop_of(id));
    };
    std::vector<Inst> kept;
    for (const Inst& inst : function.blocks[id].code) {
      const bool reads_rank = inst.opcode == Opcode::filler && inst.recipe.uses(Unit::system);
      const bool hoists = (is_pure(inst) || (reads_rank && id == flow.loop_of(id))) &&
                          hoisted[before].size() < kMostForEachLoop &&
                          std::ranges::all_of(inst.sources, is_invariant);
      (hoists ? hoisted[before] : kept).push_back(inst);
      for (const Reg result : inst.results) is_hoisted[result] = hoists;
    }
    function.blocks[id].code = std::move(kept);
  }
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Inst>& code = function.blocks[id].code;
    code.insert(code.end(), hoisted[id].begin(), hoisted[id].end());
  }
}

}  // namespace warpsim::lower
