// ptxas joins neighbouring accesses of local memory if it knows that they are aligned. NVIDIA's OpenCL starts
// the arrays at no more than their declared alignment, which the compiler has used already. So what is left
// is the accesses at fixed addresses. In CUDA it knows where each array is, and so the alignment of others.
#include <algorithm>
#include <map>

#include "lower/analysis/low_bits.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// Loads with no store between them, or stores with nothing between them that could see their order. By base,
/// then by offset.
using AccessRun = std::map<std::pair<Value, i64>, Inst*>;

/// Joins pairs of `size` bytes. The earlier load or the later store takes over, and the other is left with no
/// size.
void merge_pairs(AccessRun& run, u32 size, const LowBits& low_bits) {
  for (auto& [place, first] : run) {
    const auto [base, offset] = place;
    const auto next = run.find({base, offset + size});
    if (next == run.end() || first->qualifiers.size != size || next->second->qualifiers.size != size)
      continue;
    if (!low_bits.is_aligned(base, offset, 2 * size)) continue;
    Inst*& second = next->second;
    Inst merged = *first;
    merged.results.insert(merged.results.end(), second->results.begin(), second->results.end());
    merged.sources.insert(merged.sources.end(), second->sources.begin() + 1, second->sources.end());
    merged.qualifiers.size = 2 * size;
    if ((second < first) == (merged.opcode == Opcode::load)) std::swap(first, second);
    *first = merged;
    second->qualifiers.size = 0;
  }
}

/// A store joins only stores of its size from its base, to other places.
bool continues_stores(const AccessRun& run, const Inst& store) {
  const Inst& first = *run.begin()->second;
  return first.sources[0] == store.sources[0] && first.qualifiers.size == store.qualifiers.size &&
         !run.contains({store.sources[0], store.qualifiers.offset});
}

/// Whether it matters if an access of shared memory comes before or after it.
bool orders_shared_memory(const Inst& inst) {
  const Space space = inst.qualifiers.space;
  if (inst.qualifiers.size == 0 || inst.qualifiers.is_coherent()) return has_effect(inst);
  return space == Space::shared || space == Space::generic || inst.opcode == Opcode::copy_async;
}

}  // namespace

void merge_shared_accesses(Function& function) {
  const bool is_cuda = function.program.is_cuda;
  const LowBits low_bits = is_cuda ? LowBits(function) : LowBits();
  for (Block& block : function.blocks) {
    AccessRun run;
    Opcode kind = Opcode::load;
    const auto finish_run = [&] {
      merge_pairs(run, 4, low_bits);
      merge_pairs(run, 8, low_bits);
      run.clear();
    };
    for (Inst& inst : block.code) {
      if (!orders_shared_memory(inst)) continue;
      const bool can_merge = inst.qualifiers.space == Space::shared && inst.qualifiers.size >= 4 &&
                             (is_cuda || inst.sources[0].is_literal()) && !inst.qualifiers.is_coherent() &&
                             (inst.opcode == Opcode::load || inst.opcode == Opcode::store);
      if (!run.empty() && (inst.opcode != kind || inst.qualifiers.is_coherent() ||
                           (kind == Opcode::store && !(can_merge && continues_stores(run, inst)))))
        finish_run();
      kind = inst.opcode;
      if (can_merge) run.try_emplace({inst.sources[0], inst.qualifiers.offset}, &inst);
    }
    finish_run();
    std::erase_if(block.code, [](const Inst& inst) {
      return (inst.opcode == Opcode::load || inst.opcode == Opcode::store) && inst.qualifiers.size == 0;
    });
  }
}

}  // namespace warpsim::lower
