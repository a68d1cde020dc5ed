#include "lower/analysis/counted_loops.hpp"

#include <algorithm>

#include "lower/analysis/definitions.hpp"
#include "lower/analysis/flow.hpp"

namespace warpsim::lower {
namespace {

using exec::kEqual;
using exec::kGreater;
using exec::kLess;

/// The relations that hold with the operands swapped.
u32 mirrored(u32 relations) {
  return (relations & kEqual) | ((relations & kLess) != 0 ? kGreater : 0) |
         ((relations & kGreater) != 0 ? kLess : 0);
}

std::optional<u64> count_trips(const CountedLoop& loop) {
  if (!loop.start || !loop.bound.is_literal()) return std::nullopt;
  // Flipping the top bit orders signed numbers as unsigned ones, and flipping every bit makes a fall a rise.
  const u64 most = loop.is_wide ? ~u64{0} : ~0U;
  const u64 order = (loop.is_signed ? most / 2 + 1 : 0) ^ (loop.step < 0 ? most : 0);
  const u64 from = *loop.start ^ order, to = loop.bound.bits() ^ order, stride = std::abs(loop.step);
  if (from >= to || to > most - stride) return std::nullopt;
  const bool lands_on_bound = (to - from) % stride == 0;
  if (loop.stops_on_equality() && !lands_on_bound) return std::nullopt;
  return (to - from) / stride + (!lands_on_bound || (loop.relations & kEqual) != 0 ? 1 : 0);
}

class LoopMatcher {
 public:
  explicit LoopMatcher(Function& function) : function_(function), flow_(function), definitions_(function) {}

  std::vector<CountedLoop> run() {
    BlockLists members(function_.blocks.size());
    for (const BlockId id : flow_.order()) {
      if (flow_.loop_of(id) != kNone) members[flow_.loop_of(id)].push_back(id);
    }
    std::vector<CountedLoop> loops;
    for (const BlockId id : flow_.order()) {
      if (members[id].empty() || !flow_.is_innermost(id)) continue;
      CountedLoop loop{.header = id, .blocks = std::move(members[id])};
      if (!match_shape(loop) || !match_test(loop)) continue;
      loop.trips = count_trips(loop);
      loops.push_back(std::move(loop));
    }
    return loops;
  }

 private:
  bool is_inside(BlockId block, const CountedLoop& loop) const {
    return block != kNone && flow_.loop_of(block) == loop.header;
  }

  bool match_shape(CountedLoop& loop) const {
    loop.latch = loop.blocks.back();
    for (const BlockId id : loop.blocks) {
      const auto& successors = function_.blocks[id].successors;
      const auto back = std::ranges::count(successors, loop.header);
      const auto out = std::ranges::count_if(successors, [&](BlockId to) { return !is_inside(to, loop); });
      if (back != (id == loop.latch ? 1 : 0) || out != back) return false;
      if (!flow_.dominates(id, loop.latch)) loop.conditional_blocks.push_back(id);
    }
    loop.back_side = function_.blocks[loop.latch].successors[0] == loop.header ? 0 : 1;
    return true;
  }

  bool match_test(CountedLoop& loop) const {
    const Value condition = function_.blocks[loop.latch].condition;
    const Inst* test = definitions_.of(condition);
    if (test == nullptr || !has_trait(test->opcode, exec::kComparison) ||
        has_trait(test->opcode, exec::kFloat32 | exec::kFloat64))
      return false;
    if (test->sources.back() != kTrue || test->qualifiers.combine != exec::Combine::both) return false;
    loop.test = *test;
    loop.is_wide = has_trait(test->opcode, exec::kWideInteger);
    const u32 relations =
        (condition.negated != (loop.back_side == 1) ? ~test->qualifiers.control : test->qualifiers.control) &
        (kLess | kEqual | kGreater);
    const auto operand = [&](unsigned side) {
      return loop.is_wide ? test->pair(2 * side) : Pair{test->sources[side]};
    };
    for (unsigned side = 0; side < 2; ++side) {
      loop.bound = operand(1 - side);
      loop.relations = side == 0 ? relations : mirrored(relations);
      loop.is_signed = test->opcode == Opcode::compare_s32 || test->opcode == Opcode::compare_s64 ||
                       loop.stops_on_equality();
      const bool is_fixed = !is_inside(definitions_.block_of(loop.bound.low), loop) &&
                            !is_inside(definitions_.block_of(loop.bound.high), loop);
      if (!is_fixed || !(match_counter(loop, operand(side)) || match_old_counter(loop, operand(side))))
        continue;
      return loop.stops_on_equality() || (loop.relations & ~kEqual) == (loop.step > 0 ? kLess : kGreater);
    }
    return false;
  }

  /// Whether the test reads the counter from before its step. A literal bound is then moved by a step.
  bool match_old_counter(CountedLoop& loop, Pair old) const {
    constexpr i64 kFarFromWrapping = 1 << 30;
    if (loop.is_wide || !loop.bound.is_literal()) return false;
    for (const Phi& phi : function_.blocks[loop.header].phis) {
      if (old.low != Value::reg(phi.result)) continue;
      const Value next = std::ranges::find(phi.inputs, loop.latch, &std::pair<BlockId, Value>::first)->second;
      const Inst* sum = definitions_.of(next, Opcode::add);
      if (sum == nullptr || sum->sources[0] != old.low || !match_counter(loop, {next})) return false;
      const i64 bound = loop.is_signed ? static_cast<i32>(loop.bound.low.id) : i64{loop.bound.low.id};
      if (std::abs(bound) > kFarFromWrapping || (!loop.is_signed && bound + 2 * loop.step < 0)) return false;
      loop.bound.low = Value::literal(bound + loop.step);
      loop.is_bound_moved = true;
      return true;
    }
    return false;
  }

  /// Whether `next` is a phi of the header plus a literal, and is that phi's next value.
  bool match_counter(CountedLoop& loop, Pair next) const {
    constexpr i64 kLongestStep = 1 << 24;
    const Inst* sum =
        loop.is_wide ? definitions_.of(next, Opcode::add64) : definitions_.of(next.low, Opcode::add);
    if (sum == nullptr) return false;
    const Pair step = loop.is_wide ? sum->pair(2) : Pair{sum->sources[1]};
    loop.step = loop.is_wide ? static_cast<i64>(step.bits()) : static_cast<i32>(step.low.id);
    if (!step.is_literal() || loop.step == 0 || loop.step > kLongestStep || loop.step < -kLongestStep)
      return false;

    const std::vector<Phi>& phis = function_.blocks[loop.header].phis;
    loop.start = 0;
    for (unsigned word = 0; word < sum->results.size(); ++word) {
      const auto phi =
          std::ranges::find(phis, sum->sources[word], [](auto& p) { return Value::reg(p.result); });
      if (phi == phis.end()) return false;
      loop.counter_phis[word] = phi - phis.begin();
      std::optional<Value> first;
      for (const auto& [from, value] : phi->inputs) {
        if (from == loop.latch && value != Value::reg(sum->results[word])) return false;
        if (from == loop.latch) continue;
        if (!value.is_literal() || first.value_or(value) != value) loop.start.reset();
        first = value;
      }
      if (loop.start) *loop.start |= u64{first->id} << 32 * word;
    }
    return true;
  }

  Function& function_;
  Flow flow_;
  Definitions definitions_;
};

}  // namespace

std::vector<CountedLoop> find_counted_loops(Function& function) { return LoopMatcher(function).run(); }

}  // namespace warpsim::lower
