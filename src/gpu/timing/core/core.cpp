#include "timing/core/core.hpp"

#include "exec/float_environment.hpp"
#include "support/fastest.hpp"

namespace warpsim::timing {

Core::Core(const config::Config& config, const exec::Handlers& handlers, unsigned number, Observers observers,
           std::pmr::memory_resource* arena)
    : config_(config),
      number_(number),
      hooks_(config, number, observers),
      residents_(config.core.max_warps, arena),
      instructions_(config.fetch),
      memory_(config, number, hooks_.l1_watchers(), arena),
      performer_(config, handlers, number, memory_.atomics(), hooks_) {
  subcores_.reserve(config.core.subcores);
  while (subcores_.size() < config.core.subcores)
    subcores_.emplace_back(config, hooks_.scheduler(), subcores_.size(), hooks_.is_wanted());
}

Cycle Core::next_arrival() const { return std::min(memory_.l1().next_reply(), next_other_arrival()); }

Cycle Core::next_other_arrival() const {
  return std::min({memory_.l1().queue().next_release(), arrivals_.empty() ? kNever : arrivals_.front().time,
                   letters_.empty() ? kNever : letters_.front().time,
                   async_ ? async_->next_event() : kNever});
}

Cycle Core::next_event() const {
  Cycle next = std::min(next_arrival(), memory_.l1().queue().next_departure());
  for (const Subcore& subcore : subcores_) next = std::min(next, subcore.next_try());
  return next;
}

void Core::run(Cycle end) {
  const exec::FloatEnvironment environment;
  window_end_ = end;
  memory_.l1().open_until(end);
  issued = 0;
  preload_all();
  next_arrival_ = next_arrival();
  const std::span<Subcore> subcores = subcores_;
  constexpr std::size_t kUsualCount = 4;
  subcores.size() == kUsualCount
      ? fastest<&Core::run_cycles<kUsualCount>>(this, subcores.first<kUsualCount>())
      : run_cycles(subcores);
  memory_.l1().queue().close(end);
}

template <std::size_t kCount>
void Core::run_cycles(std::span<Subcore, kCount> subcores) {
  for (;;) {
    Cycle now = next_arrival_;
    for (const Subcore& subcore : subcores) now = std::min(now, subcore.next_try());
    if (now >= window_end_) return;
    if (next_arrival_ == now) now = take_arrivals(now);
    unsigned due = 0;
    for (std::size_t number = subcores.size(); number-- > 0;)
      due += due + (subcores[number].next_try() <= now);
    for (; due != 0; due &= due - 1) take_turn(subcores[std::countr_zero(due)], now);
  }
}

[[gnu::always_inline]] inline void Core::take_turn(Subcore& subcore, Cycle now) {
  ResidentWarp* const warp = subcore.is_sure() ? &subcore.choose(now) : ask(subcore, now);
  if (warp != nullptr) issue(subcore, *warp, now);
}

[[gnu::noinline]] ResidentWarp* Core::ask(Subcore& subcore, Cycle now) {
  ResidentWarp* const warp = subcore.ask(now);
  if (warp != nullptr && hooks_.is_wanted()) hooks_.issued(*warp, now);
  return warp;
}

[[gnu::noinline]] Cycle Core::take_arrivals(Cycle now) {
  if (memory_.l1().queue().next_release() == now) memory_.release_requests(now);
  if (memory_.l1().next_reply() == now) now = fastest<&Core::take_replies>(this, now);
  for (; !arrivals_.empty() && arrivals_.front().time == now; arrivals_.pop_front())
    start_group(arrivals_.front(), now);
  if (async_) [[unlikely]]
    run_async(now);
  if (!letters_.empty()) [[unlikely]]
    open_letters(now);
  review_memory_room(now);
  next_arrival_ = next_arrival();
  return now;
}

Cycle Core::take_replies(Cycle now) {
  const L1Cache& l1 = memory_.l1();
  Cycle quiet_until = std::min(window_end_, next_other_arrival());
  for (const Subcore& subcore : subcores_) quiet_until = std::min(quiet_until, subcore.next_try());
  for (Cycle last = std::max(quiet_until, now + 1) - 1; l1.next_reply() <= last;) {
    now = l1.next_reply();
    memory_.take_reply([&](LoadStoreUnit::Owner owner, Cycle ready, Cycle load_latency) {
      last = now;
      if (owner.step->is_async) [[unlikely]]
        return copy_answered(owner.warp, ready, now);
      ResidentWarp& warp = *owner.warp;
      preload(warp.state->predicates);
      warp.trail->preload_next();
      if (load_latency != 0) warp.counters->load_latencies.add(load_latency);
      warp.set_results(*owner.step, ready);
      --warp.group->open_loads;
      if (warp.has_finished) {
        residents_.leave_if_done(*warp.group, now);
      } else if (warp.wait.is_open()) {
        ++wakes_;
        await_step(warp, now);
      }
    });
    if (!memory_has_room_ && l1.has_room()) last = now;
  }
  return now;
}

void Core::note_memory_use() {
  if (!memory_has_room_ || memory_.l1().has_room()) return;
  memory_has_room_ = false;
  for (Subcore& subcore : subcores_) subcore.lose_room();
}

void Core::review_memory_room(Cycle now) {
  if (memory_has_room_ || !memory_.l1().has_room()) return;
  memory_has_room_ = true;
  for (Subcore& subcore : subcores_) subcore.find_room(now);
  // The first to issue may take all the room, so they take turns at that.
  Subcore& first = subcores_[memory_reviews_++ % subcores_.size()];
  if (first.next_try() <= now) take_turn(first, now);
}

[[gnu::always_inline]] inline void Core::issue(Subcore& subcore, ResidentWarp& warp, Cycle now) {
  for (subcore.take_slot(warp, now);; now = subcore.issue_again(warp)) {
    const Step& step = *warp.step;
    ++issued;
    warp.chain = std::max<std::int64_t>(warp.chain + step.chain_latency, now + step.latency);
    if (!step.is_plain) [[unlikely]] {
      step.ends_stretch ? end_stretch(warp, now) : issue_within(warp, now);
      break;
    }
    preload(warp.state->registers + step.row_to_preload);
    warp.scoreboard[step.results[0]] = warp.scoreboard[step.results[1]] = Wait(warp.chain, step.blame);
    warp.wait = warp.operands_ready(*++warp.step);
    // If nothing can keep it from the next slot, it needn't wait for that cycle to be simulated.
    if (!warp.step->may_follow || !subcore.can_issue_again(warp) || async_) break;
  }
  subcore.end_turn(warp);
}

[[gnu::noinline, gnu::flatten]] void Core::issue_within(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  if (step.action == Step::Action::none) {
    warp.set_results(step, warp.chain);
    if (step.next_waits) warp.hold = Wait(warp.chain, step.blame);
  } else {
    if (warp.trail->empty())
      performer_.perform(warp,
                         now < warp.results_due ? step.pc + 1 : warp.launch->steps.ops[step.pc].stretch_last,
                         now, window_end_);
    access_memory(warp, now);
  }
  ++warp.step;
  find_wait(warp, now);
}

void Core::find_wait(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  warp.wait = longest(warp.hold, warp.operands_ready(step));
  if (step.needs_more || step.may_miss) [[unlikely]]
    add_rare_waits(warp, now);
}

[[gnu::noinline]] void Core::add_rare_waits(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  const Steps& steps = warp.launch->steps;
  if (step.may_miss) {
    const Cycle fetched = instructions_.fetch(warp.pc() / kInstructionsPerLine, now, *warp.counters->tally);
    warp.hold = longest(warp.hold, Wait(fetched, {Stall::instruction_fetch, step.blame.line}));
    warp.wait = longest(warp.wait, warp.hold);
  }
  if (!step.needs_more) return;
  for (const Operand need : steps.ops[step.pc].more_needs)
    warp.wait = longest(warp.wait, warp.scoreboard[need]);
  if (const unsigned miss = steps.ops[step.pc].constant_miss; miss != 0) {
    Cycle& ready = warp.counters->constants_ready[miss - 1];
    if (ready == 0) ready = std::max(now, warp.hold.until()) + steps.constant_misses[miss - 1];
    warp.wait = longest(warp.wait, Wait(ready, step.blame));
  }
  if (step.route.first == Pipe::tensor && !warp.wait.is_open()) note_product(warp, now);
}

void Core::await_step(ResidentWarp& warp, Cycle now) {
  find_wait(warp, now);
  subcores_[warp.subcore].await(warp, now);
}

[[gnu::noinline]] LoadStoreUnit::Outcome Core::go_beyond_banks(ResidentWarp& warp, Trail::Entry footprint,
                                                               Cycle now) {
  const TimedLaunch& launch = *warp.launch;
  const LoadStoreUnit::Outcome outcome = memory_.issue({footprint,
                                                        launch.steps.ops[warp.step->pc].memory,
                                                        *warp.counters->tally,
                                                        warp.counters->load_latencies,
                                                        {&warp, warp.step},
                                                        warp.last_miss,
                                                        now,
                                                        warp.pc(),
                                                        warp.slot,
                                                        launch.slot});
  warp.trail->preload_next();
  next_arrival_ = std::min(next_arrival_, memory_.l1().queue().next_release());
  note_memory_use();
  warp.group->open_loads += outcome.ready == kNever;
  return outcome;
}

void Core::access_memory(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  const DecodedOp& op = warp.launch->steps.ops[step.pc];
  if (hooks_.has_observers()) [[unlikely]]
    hooks_.access_issued(warp, now);
  const Trail::Entry footprint = warp.trail->take();
  const LoadStoreUnit::Outcome outcome = footprint.is_in_core()
                                             ? memory_.issue_in_core(footprint, *warp.counters->tally, now)
                                             : go_beyond_banks(warp, footprint, now);
  subcores_[warp.subcore].queue_memory_until(outcome.started, now, config_.pipe.memory_interval);
  // The compiler keeps one warp's own a whole interval apart.
  if (warp.step[1].route.first == Pipe::memory)
    warp.hold = Wait(now + config_.pipe.memory_interval, {Stall::memory_queue, step.blame.line});
  warp.memory_passed = std::max(warp.memory_passed, outcome.passed);
  const Wait read(outcome.started + config_.pipe.operand_hold, {Stall::memory_queue, step.blame.line});
  for (const Operand hold : op.holds) warp.scoreboard[hold] = read;

  if (step.is_async) [[unlikely]]
    copy_issued(warp, outcome.ready);
  warp.set_results(step, outcome.ready);
}

}  // namespace warpsim::timing
