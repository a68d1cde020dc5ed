// How a core's warps stop, and how they are woken: by their own work-group, or by a letter.
#include "timing/core/core.hpp"

namespace warpsim::timing {

[[gnu::noinline]] void Core::warp_stopped(ResidentWarp& warp, Blame blame, Cycle now) {
  ResidentGroup& group = *warp.group;
  const bool has_ended = warp.state->paths.finished();
  if (hooks_.is_wanted())
    hooks_.tell_scheduler(has_ended ? &WarpScheduler::warp_ended : &WarpScheduler::reached_barrier, warp,
                          now);
  Cycle arrival = now;
  if (has_ended) {
    residents_.warp_ended(warp, now);
    subcores_[warp.subcore].remove(warp);
  } else {
    arrival = barrier_.reserve(memory_.pass_barrier(now, group.warps.size()),
                               Ticks::whole(config_.control.barrier_interval));
    warp.memory_passed = std::max(arrival, warp.memory_passed);
  }
  warp.wait = warp.hold = Wait(kNever, blame);
  group.state.warp_stopped(*warp.state);
  follow_up(group, arrival, now);
  residents_.leave_if_done(group, now);
}

void Core::follow_up(ResidentGroup& group, Cycle time, Cycle now) {
  if (!group.state.outbox.empty()) [[unlikely]]
    send_letters(group, time);
  if (!group.state.take_woken()) return;
  for (const ResidentWarp& warp : group.warps) {
    if (warp.has_finished || warp.state->is_woken) time = std::max(time, warp.memory_passed);
  }
  for (ResidentWarp& warp : group.warps) {
    if (!std::exchange(warp.state->is_woken, false)) continue;
    warp.hold = Wait(time + config_.control.barrier_latency, warp.hold.blame());
    ++wakes_;
    follow_paths(warp, now);
    subcores_[warp.subcore].await(warp, now);
  }
}

void Core::send_letters(ResidentGroup& group, Cycle time) {
  const TimedLaunch& launch = *group.residency.launch;
  const exec::Cluster* cluster = group.state.cluster();
  const std::uint64_t first = launch.grid.turn_of_group(group.residency.group) - group.state.rank();
  for (exec::Message& message : group.state.outbox) {
    Letter letter{time + config_.control.cluster_latency,
                  cluster != nullptr ? cluster->cores[message.rank] : number_, launch.number,
                  launch.grid.group_in_turn(first + message.rank), std::move(message.effect)};
    cluster != nullptr ? letters_sent.push_back(std::move(letter)) : post_letter(std::move(letter));
  }
  group.state.outbox.clear();
}

void Core::post_letter(Letter letter) {
  next_arrival_ = std::min(next_arrival_, letter.time);
  const auto later = std::ranges::upper_bound(letters_, letter.time, {}, &Letter::time);
  letters_.insert(later, std::move(letter));
}

void Core::open_letters(Cycle now) {
  while (!letters_.empty() && letters_.front().time == now) {
    const Letter letter = std::move(letters_.front());
    letters_.pop_front();
    ResidentGroup* group = residents_.find(letter.launch, letter.group);
    if (group == nullptr) continue;
    letter.effect(group->state);
    follow_up(*group, now, now);
  }
}

}  // namespace warpsim::timing
