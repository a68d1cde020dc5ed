// Runs a whole group without keeping its warps' paths and its barriers up to date, which for a short kernel
// costs more than the kernel. The warps run in the order that they would anyway.
#include "native/executor.hpp"

namespace warpsim::native {

bool Executor::run_in_step(exec::WorkGroup& owner, u64 limit, u32& laps_left) {
  if (!code_->has_plain_barriers() || owner.cluster() != nullptr) return false;
  const std::span warps = owner.warps();
  bool is_as_started = true;
  for (const exec::Warp& each : warps) {
    if (!each.paths.is_whole()) return false;
    steps_[each.index] = {each.paths.pc(), each.paths.active()};
    is_as_started &= each.paths.pc() == 0 && each.paths.active() == grid_.lanes(each.index);
  }
  point_at(owner);
  parked = 0;
  const exec::Op* const ops = grid_.program().ops.data();
  for (bool is_first = true;; is_first = false) {
    Mask unfinished = 0;
    for (exec::Warp& each : warps) {
      exec::Place& step = steps_[each.index];
      if (step.lanes == 0) continue;
      point_at(each);
      pc = step.pc;
      active = step.lanes;
      laps = laps_left;
      place_count = 0;
      must_verify = is_first ? 1 : 0;
      const Function entry = code_->entry(pc);
      const Outcome outcome = entry == nullptr    ? Outcome::refused
                              : heat_.size() == 1 ? entry(*this)
                                                  : run_parts();
      if (outcome == Outcome::finished) {
        step.lanes = 0;
        continue;
      }
      if (outcome != Outcome::stopped || place_count != 0 || laps == 0 ||
          ops[pc].opcode != exec::Opcode::barrier || ops[pc].guard != exec::Slot()) {
        laps_left = laps;
        leave_step(owner, each.index);
        each.paths.move_to({pc, active}, std::span(places).first(place_count));
        return false;
      }
      findings_.count(1, active);
      step = {pc + 1, active};
      unfinished |= active;
    }
    hand_in();
    if (unfinished == 0) {
      owner.end_at_once(is_as_started);
      return true;
    }
    if (findings_.warp_instructions >= limit) {
      leave_step(owner, 0);
      return true;
    }
  }
}

void Executor::leave_step(exec::WorkGroup& owner, u32 turn) {
  hand_in();
  for (exec::Warp& each : owner.warps()) {
    if (each.paths.finished()) continue;
    const exec::Place step = steps_[each.index];
    const bool waits = each.index < turn && step.lanes != 0;
    each.paths.move_to({step.pc - (waits ? 1 : 0), step.lanes}, {});
    if (waits) each.paths.wait_at_barrier();
    if (each.paths.active() == 0) owner.warp_stopped(each);
  }
}

}  // namespace warpsim::native
