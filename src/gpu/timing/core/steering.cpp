// What happens at the end of a stretch, and where the warp goes from there.
#include "exec/control.hpp"
#include "timing/core/core.hpp"

namespace warpsim::timing {

[[gnu::noinline, gnu::flatten]] void Core::end_stretch(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  const TimedLaunch& launch = *warp.launch;
  const exec::Op& op = launch.grid.program().ops[step.pc];
  const exec::Mask active = warp.state->paths.active();
  performer_.perform(warp, step.action == Step::Action::control ? step.pc : step.pc + 1, now, window_end_);
  if (step.action == Step::Action::access) access_memory(warp, now);

  const DecodedOp& decoded = launch.steps.ops[step.pc];
  warp.counters->findings.count(&step + 1 - &launch.steps.steps[decoded.stretch_first], active);
  Visits& visits = warp.counters->stretches[decoded.stretch];
  ++visits.warps;
  visits.lanes += std::popcount(active);

  if (step.action == Step::Action::control) return steer(warp, now);
  if (step.action == Step::Action::none) {
    warp.set_results(step, warp.chain);
    if (step.next_waits) warp.hold = Wait(warp.chain, step.blame);
  } else if (step.action == Step::Action::async) {
    issue_async(warp, op, now);
  } else if (step.action == Step::Action::fence && (active & performer_.context().predicate(op.guard)) != 0) {
    warp.hold = Wait(op.opcode == exec::Opcode::fence ? pass_fence(warp, op, now) : pass_delay(warp, op, now),
                     step.blame);
  }
  follow_paths(warp, now);
}

void Core::steer(ResidentWarp& warp, Cycle now) {
  const Step& step = *warp.step;
  const TimedLaunch& launch = *warp.launch;
  const exec::Op& op = launch.grid.program().ops[step.pc];
  exec::Paths& paths = warp.state->paths;
  const exec::Mask before = paths.active();
  const exec::Mask taken = before & performer_.context().predicate(op.guard);
  const bool splits = op.opcode == exec::Opcode::branch && taken != 0 && taken != before;
  warp.counters->lines[step.blame.line].counts.divergent_branches += splits;

  const bool is_cut_short = launch.abandoned || warp.group->residency.trapped;
  if (is_cut_short || exec::steer(performer_.context(), op) == exec::Flow::trapped) {
    warp.group->residency.trapped |= !is_cut_short;
    paths.start(0);
    warp.group->state.wake_all();
  }
  if (paths.active() == 0) return warp_stopped(warp, step.blame, now);

  if (op.qualifiers.may_spin && taken != 0) subcores_[warp.subcore].yield(warp);
  const auto& control = config_.control;
  const bool other_lanes_run = splits || (paths.active() & before) == 0;
  const bool jumps = paths.pc() != step.pc + 1;
  if (jumps) subcores_[warp.subcore].hold_branches(now + control.taken_interval);
  const Cycle latency = other_lanes_run                   ? control.divergence_latency
                        : jumps                           ? control.taken_latency
                        : op.opcode == exec::Opcode::meet ? 1
                                                          : control.branch_latency;
  warp.hold = Wait(step.is_async ? async_wait_ends(warp, op, now) : now + latency, step.blame);
  follow_paths(warp, now);
}

void Core::follow_paths(ResidentWarp& warp, Cycle now) {
  const TimedLaunch& launch = *warp.launch;
  const std::uint32_t pc = warp.state->paths.pc();
  const DecodedOp& op = launch.steps.ops[pc];
  warp.step = &launch.steps.steps[launch.grid.program().ops[pc].issued_before];
  warp.preload_rows(op.rows, window_end_);
  find_wait(warp, now);
}

}  // namespace warpsim::timing
