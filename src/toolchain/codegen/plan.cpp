#include "codegen/plan.hpp"

namespace warpsim::codegen {
namespace {

std::vector<u32> with(std::vector<u32> blocks, u32 block) {
  const auto place = std::ranges::lower_bound(blocks, block);
  if (place == blocks.end() || *place != block) blocks.insert(place, block);
  return blocks;
}

}  // namespace

Plan::Plan(Subject& subject)
    : subject_(subject),
      blocks_(subject.flow.blocks()),
      registers_(subject.kernel, subject.flow, nullptr),
      nodes_(2 * blocks_.size()) {
  for (const u32 variable : blocks_[0].live.set_bits())
    registers_[variable] = {Shape::varying(), nullptr, true};
  flow(body_of(0), {});
  nodes_[body_of(0)].is_entry = true;
  constexpr u64 kMostWork = 100'000'000, kMostFacts = 4'000'000;
  u64 work = 0, facts = 0;
  while (!due_.empty()) {
    const u32 index = due_.extract(due_.begin()).value(), block = index / 2;
    const Node& node = nodes_[index];
    part_ = blocks_[block].part;
    work += (node.waiting.size() / 64 + 1) * subject.flow.variable_count();
    facts = std::max<u64>(facts, node.facts.size() * nodes_.size() / 4);
    if (work > kMostWork || facts > kMostFacts) {
      nodes_.clear();
      return;
    }
    registers_.start(node.facts, subject.flow.live_at(node.waiting), nullptr);
    index == gate_of(block) ? pass_gate(block) : pass_body(block);
  }
  for (u32 block = 0; block < blocks_.size(); ++block)
    nodes_[body_of(block)].is_entry |= blocks_[block].starts_loop;
}

llvm::BitVector Plan::needed_at(u32 node) const {
  return subject_.flow.live_at(with(nodes_[node].waiting, node / 2));
}

void Plan::pass_gate(u32 block) {
  Waiting waiting = nodes_[gate_of(block)].waiting;
  std::erase(waiting, block);
  flow(body_of(block), waiting);
  if (nodes_[gate_of(block)].may_be_empty) skip(waiting);
}

void Plan::pass_body(u32 index) {
  const Block& block = blocks_[index];
  const Op& op = subject_.kernel.ops[block.end - 1];
  const Waiting waiting = nodes_[body_of(index)].waiting;
  perform_body(subject_, block, registers_);
  switch (block.ending) {
    case Ending::branch:
    case Ending::spin: return pass_branch(index, op, waiting);
    case Ending::interpreted: return pass_interpreted(index, op, waiting);
    case Ending::exit:
      if (!registers_.read(op.guard).shape.is_uniform()) return flow(gate_of(index + 1), waiting, true);
      skip(waiting);
      if (op.guard == Slot()) return;
      break;
    case Ending::meet:
      registers_.write(subject_.kernel.ops[block.end].guard, {Shape::uniform()}, Slot());
      break;
    case Ending::falls: break;
  }
  flow(gate_of(index + 1), waiting);
}

void Plan::pass_branch(u32 block, const Op& op, const Waiting& waiting) {
  const u32 target = blocks_[block].target;
  const bool is_uniform = registers_.read(op.guard).shape.is_uniform(), goes_back = target <= block;
  if (!is_uniform && !goes_back) return flow(gate_of(block + 1), with(waiting, target), true);
  if (op.guard != Slot()) flow(gate_of(block + 1), waiting);
  if (is_uniform) registers_.assume(op.guard);
  if (goes_back) return flow(body_of(target), is_uniform ? waiting : with(waiting, block + 1));
  const u32 gate = next_gate(nodes_[body_of(block)], target);
  gate == gate_of(target) ? flow(gate, waiting) : flow(gate, with(waiting, target), true);
}

/// The warp comes back through an entry, which checks what is assumed here.
void Plan::pass_interpreted(u32 block, const Op& op, const Waiting& waiting) {
  if (block + 1 == blocks_.size() || (op.opcode == Opcode::trap && op.guard == Slot())) return skip(waiting);
  const llvm::BitVector needed = needed_at(body_of(block));
  for (const u32 variable : needed.set_bits()) registers_[variable].is_saved = true;
  const auto forget = [&](Slot result) {
    if (const auto variable = subject_.flow.variable_of(result))
      registers_[*variable] = {Shape::varying(), nullptr, true};
  };
  std::for_each_n(op.results.begin(), op.result_count, forget);
  for (const native::Result& result :
       std::ranges::equal_range(subject_.kernel.tuple_results, blocks_[block].first, {}, &native::Result::pc))
    forget(result.slot);
  flow(gate_of(block + 1), op.opcode == Opcode::barrier ? Waiting() : waiting);
  nodes_[body_of(block + 1)].is_entry = true;
}

void Plan::skip(const Waiting& waiting) {
  if (!waiting.empty()) flow(gate_of(waiting[0]), waiting, true);
}

void Plan::flow(u32 to, const Waiting& waiting, bool may_be_empty) {
  Node& node = nodes_[to];
  if (blocks_[to / 2].part != part_) {
    nodes_[body_of(to / 2)].is_entry = true;
    for (const u32 block : may_be_empty ? waiting : Waiting()) nodes_[body_of(block)].is_entry = true;
  }
  Waiting all;
  std::ranges::set_union(node.waiting, waiting, std::back_inserter(all));
  bool changed =
      !node.is_reached || all.size() != node.waiting.size() || (may_be_empty && !node.may_be_empty);
  node.is_reached = true;
  node.may_be_empty |= may_be_empty;
  node.waiting = std::move(all);

  Facts facts;
  auto known = node.facts.begin();
  const llvm::BitVector needed = needed_at(to);
  for (const u32 variable : needed.set_bits()) {
    const bool is_known = known != node.facts.end() && known->first == variable;
    const Value before = is_known ? known++->second : Value{.is_saved = true};
    const Value& value = registers_[variable];
    const Value after{join(before.shape, value.shape), nullptr,
                      before.is_saved && (value.is_saved || !value.shape.is_set())};
    changed |= after.shape != before.shape || after.is_saved != before.is_saved;
    if (after.shape.is_set()) facts.emplace_back(variable, after);
  }
  node.facts = std::move(facts);
  if (changed) due_.insert(to);
}

}  // namespace warpsim::codegen
