// A branch waits long for its predicate. So where a branch skips to another, ptxas makes the second's test
// before the first, if what is skipped has no part in it. A loop's step and test then come before its `if`.
#include <unordered_set>

#include "lower/analysis/skips.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

constexpr u32 kMostSkipped = 16;
constexpr std::size_t kLongestTest = 4;  ///< In instructions.

/// The registers of the operations that a test would pass.
struct Passed {
  std::unordered_set<Reg> read, written;

  void add(const Inst& inst) {
    inst.each_read([this](Reg reg) { read.insert(reg); });
    written.insert(inst.results.begin(), inst.results.end());
  }
  bool lets_by(const Inst& inst) const {
    bool is_free = std::ranges::none_of(
        inst.results, [this](Reg reg) { return read.contains(reg) || written.contains(reg); });
    inst.each_read([&](Reg reg) { is_free &= !written.contains(reg); });
    return is_free;
  }
};

/// For each operation, whether the block's condition needs it. Empty if those are no short test.
std::vector<bool> find_test(const Block& block) {
  std::vector<bool> is_part(block.code.size());
  std::unordered_set<Reg> needed{block.condition.id};
  std::size_t length = 0;
  for (std::size_t index = block.code.size(); index-- > 0;) {
    const Inst& inst = block.code[index];
    for (const Reg result : inst.results) is_part[index] = needed.erase(result) != 0 || is_part[index];
    if (!is_part[index]) continue;
    length += inst.issued().size();
    if (!is_pure(inst) || length > kLongestTest) return {};
    inst.each_read([&](Reg reg) { needed.insert(reg); });
  }
  return is_part;
}

void lift_test(std::vector<Block>& blocks, BlockId head, BlockId join) {
  const std::vector<bool> is_part = find_test(blocks[join]);
  if (is_part.empty()) return;
  Passed passed;
  for (BlockId id = head; id < join; ++id) {
    if (blocks[id].condition.is_reg()) passed.read.insert(blocks[id].condition.id);
    if (id == head) continue;
    for (const Inst& inst : blocks[id].code) passed.add(inst);
  }
  std::vector<Inst> test, rest;
  for (const Inst& inst : blocks[join].code) {
    if (!is_part[test.size() + rest.size()]) {
      passed.add(rest.emplace_back(inst));
    } else if (!passed.lets_by(test.emplace_back(inst))) {
      return;
    }
  }
  for (const Inst& inst : test) add_before_branch(blocks[head], inst);
  blocks[join].code = std::move(rest);
}

}  // namespace

void lift_tests(Function& function) {
  const BlockLists predecessors = predecessors_of(function);
  for (BlockId head = 0; head < function.blocks.size(); ++head) {
    const BlockId join = end_of_skip(function.blocks, predecessors, head, kMostSkipped);
    if (join != kNone && function.blocks[join].condition.is_reg()) lift_test(function.blocks, head, join);
  }
}

}  // namespace warpsim::lower
