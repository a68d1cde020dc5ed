#include "lower/passes/loop_copier.hpp"

#include <algorithm>
#include <unordered_map>

namespace warpsim::lower {

LoopCopier::LoopCopier(Function& function, const CountedLoop& loop)
    : function_(function), loop_(loop), open_(loop.header) {
  const Block& latch = function.blocks[loop.latch];
  goes_on_ = loop.back_side == 0 ? latch.condition : !latch.condition;
  exit_ = latch.successors[1 - loop.back_side];
  origin_ = latch.origin;
  departures_ = function.blocks[latch.successors[loop.back_side]].code;
  // The header starts with a copy for each phi, from the register that the ways in have written.
  const std::vector<Inst>& arrivals = function.blocks[loop.header].code;
  counter_ = {arrivals[loop.counter_phis[0]].sources[0],
              loop.is_wide ? arrivals[loop.counter_phis[1]].sources[0] : kZero};

  // The body is all that the header reaches before the way back, with the blocks that phis have added.
  std::vector<BlockId> members{loop.header, loop.latch};
  if (loop.header == loop.latch) members.pop_back();
  std::unordered_map<BlockId, BlockId> places{{loop.header, 0}, {loop.latch, members.size() - 1}};
  for (std::size_t i = 0; i < members.size(); ++i) {
    Block& block = body_.emplace_back(function.blocks[members[i]]);
    if (members[i] == loop.latch) {
      block.code.insert(block.code.end(), departures_.begin(), departures_.end());
      block.successors.clear();
      block.condition = kTrue;
    }
    for (BlockId& successor : block.successors) {
      const auto [place, is_new] = places.try_emplace(successor, members.size());
      if (is_new) members.push_back(successor);
      successor = place->second;
    }
  }
  function.blocks[loop.header] = {};
}

void LoopCopier::unroll_known_trips(u64 copies) {
  const u64 rounds = *loop_.trips / copies;
  const BlockId top = open_block();
  add_iterations(copies);
  if (rounds > 1) {
    const Pair last = Pair::literal(*loop_.start + rounds * copies * loop_.step);
    branch_if(compare(counter_, exec::kLess | exec::kGreater, last), top);
  }
  add_iterations(*loop_.trips % copies);
  join(exit_);
}

void LoopCopier::unroll_at_run_time() {
  const auto add_stage = [&](Value is_due, const auto& fill) {
    const BlockId after = function_.add_block();
    branch_if(!is_due, after);
    fill();
    join(after);
  };
  // The first trip is made even if the counter starts beyond its bound. An unsigned one gets a copy for that,
  // unless its bound was moved: that trip may make it wrap round, and then only the loop's own test is right.
  Value owes_first = !is_within_bound();
  if (!loop_.is_signed && !loop_.is_bound_moved)
    add_stage(std::exchange(owes_first, !kTrue), [&] { add_iterations(1); });
  const Pair limit = limit_for(kRunTimeCopies);
  add_stage(has_trips_below(limit), [&] {
    const BlockId top = open_block();
    add_iterations(kRunTimeCopies);
    branch_if(has_trips_below(limit), top);
  });
  add_stage(has_trips_below(limit_for(kRunTimeCopies / 2)), [&] {
    append(filler("a", origin_));  // ptxas notes that it has made a trip, and gives this stage no guard.
    add_iterations(kRunTimeCopies / 2);
  });
  const Reg has_more = function_.add_register(true);
  const Sources either{is_within_bound(), owes_first, kTrue};
  append({Opcode::predicate_logic, {has_more}, either, {.control = kTableA | kTableB}, origin_});
  add_stage(Value::reg(has_more), [&] {
    const BlockId top = open_block();
    add_iterations(1);
    branch_if(goes_on_, top);
  });
  // What follows takes the carried values from where every stage leaves them, so each needs one register.
  for (const Inst& copy : departures_) {
    if (copy.sources[0] == Value::reg(copy.sources[0].id))
      append(function_.copy(copy.sources[0].id, Value::reg(copy.results[0]), origin_));
  }
  join(exit_);
}

void LoopCopier::append(const Inst& inst) { function_.blocks[open_].code.push_back(inst); }

Pair LoopCopier::compute(Opcode narrow, Opcode wide, std::initializer_list<Pair> operands, u32 control) {
  Inst inst{loop_.is_wide ? wide : narrow, {}, {}, {.control = control}, origin_};
  for (const Pair& operand : operands) {
    inst.sources.push_back(operand.low);
    if (loop_.is_wide) inst.sources.push_back(operand.high);
  }
  const bool compares = control != 0;
  if (compares) inst.sources.push_back(kTrue);
  inst.results.push_back(function_.add_register(compares));
  if (loop_.is_wide && !compares) inst.results.push_back(function_.add_register());
  append(inst);
  return {Value::reg(inst.results[0]), inst.results.size() == 2 ? Value::reg(inst.results[1]) : kZero};
}

Value LoopCopier::compare(Pair a, u32 relations, Pair b) {
  return loop_.is_signed ? compute(Opcode::compare_s32, Opcode::compare_s64, {a, b}, relations).low
                         : compute(Opcode::compare_u32, Opcode::compare_u64, {a, b}, relations).low;
}

/// While the counter hasn't reached this, the loop goes on for so many trips. If the bound is too near the
/// end of its range to be moved back, it is that end, which no counter is short of.
Pair LoopCopier::limit_for(u64 trips) {
  const bool rises = loop_.step > 0;
  const i64 inclusive = (loop_.relations & exec::kEqual) == 0 ? 0 : rises ? 1 : -1;
  const u64 reach = (trips - 1) * loop_.step - inclusive;
  const u64 lowest = loop_.is_signed ? u64{1} << (loop_.is_wide ? 63 : 31) : 0;
  const u64 end = rises ? lowest : lowest - 1;
  const Value fits = compare(loop_.bound, rises ? exec::kGreater : exec::kLess, Pair::literal(end + reach));
  Pair limit = compute(Opcode::sub, Opcode::sub64, {loop_.bound, Pair::literal(reach)});
  const auto clamp = [&](Value& word, Value otherwise) {
    const Reg result = function_.add_register();
    append({Opcode::select, {result}, {word, otherwise, fits}, {}, origin_});
    word = Value::reg(result);
  };
  clamp(limit.low, Pair::literal(end).low);
  if (loop_.is_wide) clamp(limit.high, Pair::literal(end).high);
  return limit;
}

Value LoopCopier::has_trips_below(Pair limit) {
  return compare(counter_, loop_.step > 0 ? exec::kLess : exec::kGreater, limit);
}

Value LoopCopier::is_within_bound() { return compare(counter_, loop_.relations, loop_.bound); }

void LoopCopier::add_iterations(u64 count) {
  for (u64 i = 0; i < count; ++i) {
    const BlockId first = function_.blocks.size();
    function_.blocks[open_].successors = {first};
    function_.blocks.insert(function_.blocks.end(), body_.begin(), body_.end());
    for (BlockId id = first; id < function_.blocks.size(); ++id) {
      for (BlockId& successor : function_.blocks[id].successors) successor += first;
    }
    open_ = first + (loop_.header == loop_.latch ? 0 : 1);
  }
}

BlockId LoopCopier::open_block() {
  join(function_.add_block());
  return open_;
}

void LoopCopier::branch_if(Value condition, BlockId to) {
  const BlockId from = open_;
  open_block();
  Block& block = function_.blocks[from];
  block.successors = {to, open_};
  block.condition = condition;
}

void LoopCopier::join(BlockId at) {
  function_.blocks[open_].successors = {at};
  function_.blocks[open_].origin = origin_;
  open_ = at;
}

}  // namespace warpsim::lower
