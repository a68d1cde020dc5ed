// Calls are inlined, but for those of routines (call_graph.hpp). Such a call saves the live registers in a
// frame on the stack, and jumps to the routine's one copy. That returns by searching for the call's number.
#include <algorithm>

#include "lower/analysis/liveness.hpp"
#include "lower/translate/translator.hpp"

namespace warpsim::lower {
namespace {

/// The stack of an OpenCL work-item may grow by the larger of these.
constexpr u32 kGrowthBytes = 4096, kFewestFrames = 8;
/// A frame here holds all that is live, so CUDA's limit is multiplied by the first of these, up to the
/// second.
constexpr u32 kLimitFactor = 16, kMostGrowthBytes = 256 << 10;
constexpr u32 kWidestAlignment = 128;

}  // namespace

void Translator::call(const ptx::FunctionInfo& callee, const Step& pass_arguments, const Step& take_results) {
  if (!graph_.is_routine(callee)) {
    pass_arguments();
    expand(callee);
    return take_results();
  }
  auto routine = std::ranges::find(routines_, &callee, &Routine::function);
  if (routine == routines_.end())
    routine = routines_.insert(routine, {&callee, function().add_block(), function().add_register()});
  const Site site{function().add_block(), function().add_block(), function().add_block(),
                  function().add_block(), origin()};
  routine->sites.push_back(site);

  continue_in(site.save);
  continue_in(function().add_block());
  pass_arguments();
  assign(routine->caller, Value::literal(routine->sites.size() - 1));
  continue_in(site.leap);
  // Until `link_routines`, the call seems to do nothing.
  continue_in(site.take_results);
  take_results();
  continue_in(site.restore);
  continue_in(function().add_block());
}

void Translator::jump_through(Value index, std::span<const BlockId> targets, u32 first) {
  if (targets.size() == 1) return leave(targets[0]);
  const u32 half = targets.size() / 2;
  const BlockId lower = function().add_block(), upper = function().add_block();
  branch(compare(Opcode::compare_u32, index, Value::literal(first + half), exec::kLess), lower, upper);
  enter(lower);
  jump_through(index, targets.first(half), first);
  enter(upper);
  jump_through(index, targets.subspan(half), first + half);
}

void Translator::expand_routines() {
  for (std::size_t index = 0; index < routines_.size();
       ++index) {  // NOLINT(modernize-loop-convert): it grows.
    Routine& routine = routines_[index];
    enter(routine.entry);
    expand(*routine.function);
    routine.end = function().add_block();
    continue_in(routine.end);
    // Until `link_routines`, these stand for what the caller reads.
    append(Opcode::filler, {Value::reg(routine.caller)}, {});
    for (const ptx::SymbolId result : routine.function->results) {
      for (u64 word = 0; word * 4 < module_.symbols[result].size; ++word)
        append(Opcode::filler, {word_of(result, word)}, {});
    }
  }
}

Value Translator::growth_limit() {
  if (!growth_limit_) growth_limit_ = function().add_register();
  return Value::reg(*growth_limit_);
}

void Translator::trap_if(Value condition, exec::TrapKind kind) {
  const BlockId trapping = function().add_block(), onward = function().add_block();
  branch(condition, trapping, onward);
  enter(trapping);
  append(Opcode::trap, {}, {.control = static_cast<u32>(kind)});
  enter(onward);
}

Reg Translator::stack_top() {
  if (!stack_top_) stack_top_ = {function().add_register(), function().add_register()};
  return stack_top_->top;
}

Value Translator::allocate_on_stack(Pair bytes, u32 alignment) {
  const Value padded = word(Opcode::add, {Value::reg(stack_top()), Value::literal(alignment - 1)});
  const Value first = word(Opcode::bit_and, {padded, Value::literal(-alignment)});
  const Pair end = add(true, {word(Opcode::sub, {first, Value::reg(stack_top_->bottom)})}, bytes);
  trap_if(predicate(Opcode::compare_u64,
                    {end.low, word(Opcode::bit_or, {end.high, bytes.high}), growth_limit(), kZero, kTrue},
                    {.control = exec::kGreater}),
          exec::TrapKind::stack_overflow);
  assign(stack_top(), word(Opcode::add, {first, bytes.low}));
  return first;
}

void Translator::save_and_restore(const Site& site, std::span<const Reg> saved, u32 first, u32 size) {
  const Value frame = Value::reg(frame_);
  const auto slot = [this](u32 index) {
    return Qualifiers{.offset = static_cast<i32>(frame_bytes_ + 4 * index), .space = Space::stack, .size = 4};
  };
  set_origin(site.origin);
  enter(site.save);
  const BlockId onward = block().successors[0];
  for (u32 index = 0; index < saved.size(); ++index) {
    Value value = Value::reg(saved[index]);
    if (function().is_predicate[value.id]) value = word(Opcode::select, {Value::literal(1), kZero, value});
    append(Opcode::store, {frame, value}, slot(index));
  }
  assign(frame_, word(Opcode::add, {frame, Value::literal(size)}));
  const Value used = word(Opcode::add, {frame, Value::literal(size - first)});
  trap_if(compare(Opcode::compare_u32, used, growth_limit(), exec::kGreater), exec::TrapKind::stack_overflow);
  jump(onward);

  enter(site.restore);
  assign(frame_, word(Opcode::sub, {frame, Value::literal(size)}));
  for (u32 index = 0; index < saved.size(); ++index) {
    const Value value = word(Opcode::load, {frame}, slot(index));
    assign(saved[index], function().is_predicate[saved[index]]
                             ? compare(Opcode::compare_u32, value, kZero, exec::kGreater)
                             : value);
  }
}

u32 Translator::link_routines(u32 first) {
  // What is live after a call is live before it, whatever the call itself overwrites.
  for (const Routine& routine : routines_) {
    for (const Site& site : routine.sites) function().blocks[site.save].successors.push_back(site.restore);
  }
  const Liveness liveness(function());

  std::vector<std::vector<Reg>> saved;
  std::size_t most_saved = 0;
  for (const Routine& routine : routines_) {
    for (const Site& site : routine.sites) {
      std::vector<Reg>& live = saved.emplace_back(liveness.in[site.restore]);
      std::erase_if(live,
                    [&](Reg reg) { return reg == frame_ || reg == dynamic_shared_ || reg == growth_limit_; });
      for (const Inst& inst : function().blocks[site.take_results].code) std::erase(live, inst.results[0]);
      most_saved = std::max(most_saved, live.size());
    }
  }
  const u32 size = round_up<u32>(std::max<u32>(frame_bytes_ + 4 * most_saved, 4), frame_alignment_);
  auto live = saved.begin();
  for (const Routine& routine : routines_) {
    std::vector<BlockId> returns;
    for (const Site& site : routine.sites) {
      save_and_restore(site, *live++, first, size);
      function().blocks[site.leap].successors = {routine.entry};
      returns.push_back(site.take_results);
    }
    enter(routine.end);
    block().code.clear();
    jump_through(Value::reg(routine.caller), returns);
  }
  return size;
}

void Translator::lay_out_stack() {
  exec::Program& program = function().program;
  const u32 first = round_up(program.stack_bytes, kWidestAlignment);
  const u32 frame_size = routines_.empty() ? 0 : link_routines(first);
  const u32 least = std::max(kGrowthBytes, kFewestFrames * frame_size);
  const u32 most = round_up(program.is_cuda ? std::max(least, kMostGrowthBytes) : least, kWidestAlignment);
  const u32 bottom = first + (routines_.empty() ? 0 : most);
  initialise(frame_, first);
  if (stack_top_) {
    initialise(stack_top_->top, bottom);
    initialise(stack_top_->bottom, bottom);
  }
  program.stack_growth = bottom + (stack_top_ ? most : 0) - program.stack_bytes;
  program.stack_bytes += program.stack_growth;

  enter(0);
  set_origin({});
  const Value asked = word(Opcode::mad, {extra_word(exec::kStackLimit), Value::literal(kLimitFactor), kZero});
  assign(growth_limit().id,
         word(Opcode::min_u, {word(Opcode::max_u, {asked, Value::literal(least)}), Value::literal(most)}));
}

}  // namespace warpsim::lower
