// A warp that does nothing but test an mbarrier until its phase is over might as well sleep until then. Any
// other test returns at once, which PTX allows of `try_wait` too.
#include <algorithm>
#include <set>

#include "lower/passes/identities.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

class Polls {
 public:
  explicit Polls(Function& function) : function_(function), definitions_(function) {}

  /// Whether, after this test fails, nothing happens but the same test again.
  bool is_repeated(BlockId first, const Inst& test) const {
    constexpr std::size_t kMostBlocks = 64;
    std::set<BlockId> seen;
    std::vector<BlockId> left;
    if (!follow(first, &test, test, left)) return false;
    while (!left.empty()) {
      const BlockId id = left.back();
      left.pop_back();
      if (!seen.insert(id).second) continue;
      if (seen.size() > kMostBlocks || !follow(id, function_.blocks[id].code.data(), test, left))
        return false;
    }
    return std::ranges::none_of(test.sources, [&](Value source) { return may_change(source, seen, kDepth); });
  }

 private:
  static constexpr unsigned kDepth = 6;

  /// Goes through a block from `inst` on, while the test fails, and adds where that can lead.
  bool follow(BlockId id, const Inst* inst, const Inst& test, std::vector<BlockId>& next) const {
    const Block& block = function_.blocks[id];
    const Inst* last_test = nullptr;
    for (; inst != block.code.data() + block.code.size(); ++inst) {
      if (inst->opcode == test.opcode && inst->sources == test.sources &&
          inst->qualifiers == test.qualifiers) {
        last_test = inst;
      } else if (has_effect(*inst) && !only_passes_time(*inst)) {
        return false;
      }
    }
    const Value condition =
        last_test != nullptr ? if_failed(block.condition, *last_test, kDepth) : block.condition;
    if (block.successors.size() == 2 && !condition.is_reg()) {
      next.push_back(block.successors[condition.negated ? 1 : 0]);
    } else {
      next.insert(next.end(), block.successors.begin(), block.successors.end());
    }
    return !block.successors.empty();
  }

  static bool only_passes_time(const Inst& inst) {
    return inst.opcode == Opcode::clock || inst.opcode == Opcode::filler || inst.opcode == Opcode::delay;
  }

  /// The value, as a constant if the test's failing makes it one.
  Value if_failed(Value value, const Inst& test, unsigned depth) const {
    const Inst* inst = definitions_.of(value);
    if (inst == &test) return Value::truth(value.negated);
    if (inst == nullptr || depth == 0 || !is_pure(*inst) || inst->results.size() != 1 || value.absolute)
      return value;
    Inst known = *inst;
    for (Value& source : known.sources) source = if_failed(source, test, depth - 1);
    const ResultValues values = reduce(known, definitions_, function_);
    if (values.empty() || values[0].is_reg()) return value;
    return value.negated ? !values[0] : values[0];
  }

  bool may_change(Value value, const std::set<BlockId>& blocks, unsigned depth) const {
    if (!blocks.contains(definitions_.block_of(value))) return false;
    const Inst* inst = definitions_.of(value);
    return inst == nullptr || depth == 0 || !is_pure(*inst) ||
           std::ranges::any_of(inst->sources,
                               [&](Value source) { return may_change(source, blocks, depth - 1); });
  }

  const Function& function_;
  Definitions definitions_;
};

}  // namespace

void sleep_on_mbarriers(Function& function) {
  std::optional<Polls> polls;
  std::vector<std::pair<BlockId, std::size_t>> waits;
  for (BlockId id = function.blocks.size(); id-- > 0;) {
    const std::vector<Inst>& code = function.blocks[id].code;
    for (std::size_t at = code.size(); at-- > 0;) {
      if (code[at].opcode != Opcode::mbarrier_test) continue;
      if (!polls) polls.emplace(function);
      if (polls->is_repeated(id, code[at])) waits.emplace_back(id, at);
    }
  }
  if (waits.empty()) return;
  for (const auto& [id, at] : waits) {
    std::vector<Inst>& code = function.blocks[id].code;
    const Inst passed = function.copy(code[at].results[0], kTrue, code[at].origin);
    code[at].opcode = Opcode::mbarrier_wait;
    code[at].results.clear();
    code.insert(code.begin() + static_cast<std::ptrdiff_t>(at) + 1, passed);
  }
  // The loops are gone once the branches are seen to be constant.
  for (const auto pass :
       {simplify, remove_dead_code, replace_phis, tidy_blocks, enter_ssa, simplify, remove_dead_code})
    pass(function);
}

}  // namespace warpsim::lower
