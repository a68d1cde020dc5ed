#include "timing/core/core.hpp"

#include "exec/control.hpp"
#include "exec/float_environment.hpp"

namespace warpsim::timing {
namespace {

/// Private memory has lines of its own, far from any buffer's.
constexpr Line kFirstStackLine = 0xc000'0000;
/// The driver gives each work-item at least 1 KiB, so the lines in use don't fall evenly on L2's slices.
constexpr Line kStackSpacing = 256;

void set_results(Warp& warp, const Step& step, Cycle ready) {
  const Wait wait(ready, step.blame);
  for (const Operand result : step.results) warp.scoreboard[result] = wait;
}

const Launch& launch_of(const Warp& warp) { return *warp.group->stay.launch; }

}  // namespace

Core::Core(const config::Config& config, const Layout& layout, const exec::Handlers& handlers,
           unsigned number)
    : config_(config),
      number_(number),
      context_(handlers),
      instructions_(config.fetch),
      memory_(config, layout, number) {
  subcores_.reserve(config.core.subcores);
  for (unsigned count = 0; count < config.core.subcores; ++count) subcores_.emplace_back(config);
  context_.log = &log_;
  context_.core = number;
}

Cycle Core::next_arrival() const {
  return std::min(memory_.l1().next_reply(), arrivals_.empty() ? kNever : arrivals_.front().time);
}

Cycle Core::next_event() const {
  Cycle next = next_arrival();
  for (const Subcore& subcore : subcores_) next = std::min(next, subcore.next_try());
  return next;
}

void Core::run(Cycle end) {
  const exec::FloatEnvironment environment;
  window_end_ = end;
  issued = 0;
  warm_up(end);
  const std::span<Subcore> subcores = subcores_;
  Cycle arrival = next_arrival();
  for (Cycle now = next_event(); now < end;) {
    if (arrival == now) {
      take_replies(now);
      for (; !arrivals_.empty() && arrivals_.front().time == now; arrivals_.pop_front())
        start_group(arrivals_.front(), now);
      arrival = next_arrival();
    }
    for (Subcore& subcore : subcores) {
      if (subcore.next_try() > now) continue;
      if (Warp* warp = subcore.issue(now, memory_has_room_)) issue(subcore, *warp, now);
    }
    now = arrival;
    for (const Subcore& subcore : subcores) now = std::min(now, subcore.next_try());
  }
}

void Core::warm_up(Cycle end) {
  prefetch(this);
  for (const Subcore& subcore : subcores_) subcore.prefetch();
  for (const Group& group : groups_) prefetch(group.warps.data(), group.warps.size());
  memory_.l1().open_until(end);
  const bool has_replies = memory_.l1().next_reply() < end;
  for (Group& group : groups_) {
    if (group.state.finished()) continue;
    for (Warp& warp : group.warps) {
      warp.rows_loaded = 0;
      if (warp.wait.until() >= end && !has_replies) continue;
      prefetch(warp.scoreboard, std::min(group.stay.launch->steps.operands, 64U));
      __builtin_prefetch(warp.state);
    }
  }
}

void Core::take_replies(Cycle now) {
  while (memory_.l1().next_reply() == now) {
    memory_.take_reply([&](LoadStoreUnit::Owner owner, Cycle ready) {
      Warp& warp = *owner.warp;
      set_results(warp, *owner.step, ready);
      --warp.group->open_loads;
      if (warp.state->paths.finished()) {
        leave_if_done(*warp.group, now);
      } else if (warp.wait.is_open()) {
        prepare(warp, now);
      }
    });
  }
  if (memory_has_room_ || !memory_.l1().has_room()) return;
  memory_has_room_ = true;
  for (Subcore& subcore : subcores_) subcore.retry(now);
}

[[gnu::always_inline]] inline void Core::issue(Subcore& subcore, Warp& warp, Cycle now) {
  const Step& step = *warp.step;
  ++issued;
  const Cycle before = step.continues ? warp.chain : 0;
  warp.chain = step.chained ? std::max(before, now) + step.latency : std::max(before, now + step.latency);
  if (step.ending != Step::Ending::none) return end_stretch(warp, now);
  set_results(warp, step, warp.chain);
  if (step.next_waits) warp.hold = Wait(warp.chain, step.blame);
  ++warp.step;
  find_wait(warp, now);
  subcore.await_next(warp);
}

[[gnu::always_inline]] inline void Core::find_wait(Warp& warp, Cycle now) {
  const Step& step = *warp.step;

  Wait wait = longest(warp.hold, warp.scoreboard[step.guard].delayed(step.guard_latency));
  for (const Operand need : step.needs) wait = longest(wait, warp.scoreboard[need]);
  warp.wait = wait;
  if (step.needs_more || step.may_miss) [[unlikely]]
    add_rare_waits(warp, now);
}

[[gnu::noinline]] void Core::add_rare_waits(Warp& warp, Cycle now) {
  const Step& step = *warp.step;
  const Steps& steps = launch_of(warp).steps;
  if (step.may_miss) {
    const Cycle fetched = instructions_.fetch(&step - steps.steps.data(), now);
    warp.hold = longest(warp.hold, Wait(fetched, {Stall::instruction_fetch, step.blame.line}));
    warp.wait = longest(warp.wait, warp.hold);
  }
  if (!step.needs_more) return;
  for (const Operand need : steps.ops[step.pc].more_needs)
    warp.wait = longest(warp.wait, warp.scoreboard[need]);
}

void Core::prepare(Warp& warp, Cycle now) {
  find_wait(warp, now);
  subcores_[warp.subcore].await(warp, now);
}

void Core::end_stretch(Warp& warp, Cycle now) {
  const Step& step = *warp.step;
  const Launch& launch = launch_of(warp);
  const exec::Op* const ops = launch.grid.program().ops.data();
  exec::Paths& paths = warp.state->paths;
  const exec::Mask active = paths.active();
  context_.enter(*warp.state, launch.grid, warp.counters->findings);
  context_.clock = now;

  const std::uint32_t first = paths.pc();
  for (const exec::Op* op = ops + first; op != ops + step.pc; ++op) context_.execute(*op, active);
  paths.go_to(step.pc);
  const exec::Op& op = ops[step.pc];
  const bool steers = step.ending == Step::Ending::control;
  const exec::Mask lanes = steers ? 0 : context_.execute(op, active);
  const std::uint32_t last_step = &step - launch.steps.steps.data();
  if (context_.must_retry) [[unlikely]] {
    // It reads what an atomic of this window changes, which is not known until the window's end.
    context_.must_retry = false;
    warp.counters->findings.count(op.issued_before - ops[first].issued_before, active);
    warp.counters->stall(step.blame, last_step + 1 - op.issued_before);
    warp.hold = Wait(window_end_, step.blame);
    warp.step = &launch.steps.steps[op.issued_before];
    return prepare(warp, now);
  }
  warp.counters->findings.count(last_step + 1 - ops[first].issued_before, active);
  Visits& visits = warp.counters->stretches[launch.steps.ops[step.pc].stretch];
  ++visits.warps;
  visits.lanes += std::popcount(active);
  if (steers) return steer(warp, now);

  if (step.ending == Step::Ending::compute) {
    set_results(warp, step, warp.chain);
  } else if (step.ending == Step::Ending::memory) {
    access_memory(warp, lanes, now);
  } else if (lanes != 0) {
    const bool is_local = op.details.as<exec::Scope>() == exec::Scope::group;
    const Cycle latency =
        is_local ? config_.control.group_fence_latency : config_.control.device_fence_latency;
    warp.hold = Wait(std::max(now, warp.memory_passed) + latency, step.blame);
  }
  paths.go_to(step.pc + 1);
  follow_paths(warp, now);
}

void Core::access_memory(Warp& warp, exec::Mask lanes, Cycle now) {
  const Step& step = *warp.step;
  const Launch& launch = launch_of(warp);
  const exec::Access& access = context_.access;
  LoadStoreUnit::Instruction instruction{access,
                                         launch.steps.ops[step.pc].memory,
                                         warp.counters->memory,
                                         warp.counters->lines[step.blame.line],
                                         {&warp, &step},
                                         warp.last_miss,
                                         launch.slot};
  if (instruction.use.kind == MemoryUse::Kind::exchange || lanes == 0 || access.lanes == 0) {
    instruction.use.kind = MemoryUse::Kind::exchange;
  } else if (access.space == exec::Space::constant) {
    instruction.in_constant_bank =
        launch.grid.is_in_constant_bank(access.address(exec::first_lane(access.lanes)));
  } else if (access.space == exec::Space::stack) {
    const unsigned place = warp.group->seat * launch.grid.warps_per_group() + warp.state->index;
    const Line stride = round_up<Line>(launch.grid.program().stack_bytes / 4, kStackSpacing);
    instruction.stack = kFirstStackLine + (place * config_.core.count + number_) * stride;
  }
  const LoadStoreUnit::Outcome outcome = memory_.issue(instruction, now);
  memory_has_room_ = memory_.l1().has_room();
  subcores_[warp.subcore].queue_memory_until(outcome.started);
  warp.memory_passed = std::max(warp.memory_passed, outcome.passed);
  const Wait read(outcome.started + config_.pipe.operand_hold, {Stall::memory_queue, step.blame.line});
  for (const Operand hold : launch.steps.ops[step.pc].holds) warp.scoreboard[hold] = read;
  warp.group->open_loads += outcome.ready == kNever;
  set_results(warp, step, outcome.ready);
}

void Core::steer(Warp& warp, Cycle now) {
  const Step& step = *warp.step;
  const Launch& launch = launch_of(warp);
  const exec::Op& op = launch.grid.program().ops[step.pc];
  exec::Paths& paths = warp.state->paths;
  const exec::Mask before = paths.active();
  const exec::Mask taken = before & context_.predicate(op.guard);
  const bool splits = op.opcode == exec::Opcode::branch && taken != 0 && taken != before;
  warp.counters->lines[step.blame.line].divergent_branches += splits;

  const bool is_cut_short = launch.abandoned || warp.group->stay.trapped;
  if (is_cut_short || exec::steer(context_, op) == exec::Flow::trapped) {
    warp.group->stay.trapped |= !is_cut_short;
    while (paths.active() != 0) paths.exit(paths.active());
  }
  if (paths.active() == 0) return warp_stopped(warp, step.blame, now);

  const auto& control = config_.control;
  const bool other_lanes_run = splits || (paths.active() & before) == 0;
  const Cycle latency = other_lanes_run             ? control.divergence_latency
                        : paths.pc() != step.pc + 1 ? control.taken_latency
                                                    : control.branch_latency;
  warp.hold = Wait(now + latency, step.blame);
  follow_paths(warp, now);
}

void Core::follow_paths(Warp& warp, Cycle now) {
  const Launch& launch = launch_of(warp);
  const std::uint32_t pc = warp.state->paths.pc();
  const OpFacts& op = launch.steps.ops[pc];
  warp.step = &launch.steps.steps[launch.grid.program().ops[pc].issued_before];
  for (std::uint64_t rows = op.rows & ~warp.rows_loaded; rows != 0; rows &= rows - 1) {
    prefetch(warp.state->registers + std::countr_zero(rows));
  }
  warp.rows_loaded |= op.rows;
  prepare(warp, now);
}

}  // namespace warpsim::timing
