#include "codegen/flow.hpp"

namespace warpsim::codegen {

Flow::Flow(const native::Description& kernel)
    : kernel_(kernel), exposed_(variable_count()), in_loop_(kernel.ops.size()) {
  find_blocks();
  for (const Op& op : kernel.ops) {
    if (op.opcode != Opcode::shuffle) continue;
    if (const auto row = variable_of(op.sources[0])) exposed_.set(*row);
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (u32 block = blocks_.size(); block-- > 0;) {
      llvm::BitVector live = live_before(block);
      changed |= live != blocks_[block].live;
      blocks_[block].live = std::move(live);
    }
  }
}

std::optional<u32> Flow::variable_of(Slot slot) const {
  if (slot.bank() == Slot::Bank::registers) return slot.index();
  if (slot.bank() == Slot::Bank::predicates && slot.index() != 0) return kernel_.sizes.rows + slot.index();
  return std::nullopt;
}

llvm::BitVector Flow::live_at(llvm::ArrayRef<u32> blocks) const {
  llvm::BitVector live(variable_count());
  for (const u32 block : blocks) live |= blocks_[block].live;
  return live;
}

Ending Flow::ending_at(u32 pc) const {
  const Op& op = kernel_.ops[pc];
  if (kernel_.ways[pc] >= native::Way::steered) return Ending::interpreted;
  if (op.opcode == Opcode::branch) return op.qualifiers.may_spin ? Ending::spin : Ending::branch;
  return op.opcode == Opcode::exit ? Ending::exit : op.opcode == Opcode::meet ? Ending::meet : Ending::falls;
}

void Flow::find_blocks() {
  const std::vector<Op>& ops = kernel_.ops;
  std::vector<bool> starts(ops.size() + 1);
  for (const u32 cut : kernel_.cuts) starts[cut] = true;
  for (u32 pc = 0; pc < ops.size(); ++pc) {
    const Ending ending = ending_at(pc);
    if (ending != Ending::falls) starts[pc + 1] = true;
    if (ending >= Ending::spin) starts[pc] = true;
    if (ending == Ending::branch || ending == Ending::spin) starts[ops[pc].qualifiers.control] = true;
  }
  std::vector<u32> block_at(ops.size());
  for (u32 pc = 0, part = 0; pc < ops.size(); ++pc) {
    if (pc == kernel_.cuts[part + 1]) ++part;
    if (starts[pc]) blocks_.push_back({.first = pc, .part = part, .live = llvm::BitVector(variable_count())});
    block_at[pc] = blocks_.size() - 1;
    blocks_.back().end = pc + 1;
    blocks_.back().ending = ending_at(pc);
  }
  for (Block& block : blocks_) {
    if (block.ending != Ending::branch && block.ending != Ending::spin) continue;
    block.target = block_at[ops[block.end - 1].qualifiers.control];
    if (blocks_[block.target].first > block.first) continue;
    blocks_[block.target].starts_loop = true;
    in_loop_.set(blocks_[block.target].first, block.end);
  }
}

llvm::BitVector Flow::live_before(u32 index) const {
  const Block& block = blocks_[index];
  const bool branches = block.ending == Ending::branch || block.ending == Ending::spin;
  const bool ends = (branches || block.ending == Ending::exit) && kernel_.ops[block.end - 1].guard == Slot();
  llvm::BitVector live(variable_count(), kernel_.ways[block.first] == native::Way::unknown);
  live.reset(kernel_.sizes.rows);
  if (branches) live |= blocks_[block.target].live;
  if (!ends && index + 1 < blocks_.size()) live |= blocks_[index + 1].live;
  const auto mark = [&](Slot slot, bool is_live) {
    if (const auto variable = variable_of(slot)) live[*variable] = is_live;
  };
  if (block.ending == Ending::meet) mark(kernel_.ops[block.end].guard, false);
  for (u32 pc = block.end; pc-- > block.first;) {
    const Op& op = kernel_.ops[pc];
    for (unsigned i = 0; i < op.result_count && op.guard == Slot() && pc < block.body_end(); ++i)
      mark(op.results[i], false);
    for (unsigned i = 0; i < op.source_count; ++i) mark(op.sources[i], true);
    mark(op.guard, true);
  }
  return live;
}

}  // namespace warpsim::codegen
