// A quarter of a core: its warps, its scheduler and its pipes. It issues at most one instruction in a cycle,
// and accounts for every cycle in which it doesn't.
#pragma once

#include "mechanisms/warp_scheduler/oldest_group.hpp"
#include "timing/core/readiness.hpp"
#include "timing/core/warp.hpp"

namespace warpsim::timing {

class Subcore final : public WarpTable {
 public:
  /// With `is_watched`, every warp that issues is chosen by `ask`.
  Subcore(const config::Config& config, WarpScheduler& scheduler, unsigned number, bool is_watched)
      : usual_(is_watched ? nullptr : dynamic_cast<OldestGroup*>(&scheduler)),
        number_(number),
        scheduler_(scheduler),
        memory_queue_(config.pipe.memory_queue) {}

  WarpInfo info(unsigned warp) const override;
  bool is_throttled() const { return declined_slots_ != 0; }

  void preload_all() const {
    preload_between(this, readiness_.end_of_busy_part());
    preload(warps_.data(), next_number_);
    preload(memory_queue_.data(), memory_queue_.size());
  }
  WarpSet resident() const { return resident_; }
  const ResidentWarp& warp(unsigned number) const { return *warps_[number]; }
  /// Those whose waits are known to end. Of those that wait for room in L1, only the oldest two.
  WarpSet likely_to_issue() const {
    WarpSet held = readiness_.has_memory_room() ? 0 : readiness_.wanting(Route::only(Pipe::memory));
    held &= held - 1;
    return readiness_.known() & ~(held & (held - 1));
  }

  unsigned warp_count() const { return std::popcount(resident_); }
  /// The new warp must then be given to `await`.
  void admit(ResidentWarp& warp, Cycle now);
  void remove(const ResidentWarp& warp) {
    resident_ &= ~warp_set_of(warp.number);
    yielded_ &= resident_;
  }
  /// For a warp that may be waiting for another. It now goes only if no other can, until all that can have
  /// yielded. So whatever the scheduler prefers, a lock's holder gets to release it.
  void yield(const ResidentWarp& warp) {
    yielded_ |= warp_set_of(warp.number);
    doubt_plan();
  }

  /// Lets a warp issue its step once its `wait` is over. If that is still open, call this again when it
  /// isn't.
  void await(const ResidentWarp& warp, Cycle now) {
    next_issue_ = std::max(next_issue_, now);
    add_to_plan(warp);
  }

  /// Nothing can issue before this, unless `await` or `find_room` is called.
  Cycle next_try() const { return next_try_; }
  /// L1 has no room for another memory instruction.
  void lose_room() {
    readiness_.set_memory_room(false);
    doubt_plan();
  }
  void find_room(Cycle now) {
    readiness_.set_memory_room(true);
    next_issue_ = std::max(next_issue_, now);
    plan();
  }

  // A turn is `choose` or `ask`, and if that gave a warp, `take_slot` and `end_turn`.

  /// Whether it knows that some warps are ready at its next try, and which the scheduler wants.
  bool is_sure() const { return next_try_ < sure_until_; }
  /// If so, returns that one.
  ResidentWarp& choose(Cycle now) {
    ResidentWarp& warp = *warps_[usual_->choose({ready_, resident_, last_, now, number_, this, firsts_})];
    if (warp.since > next_slot_) [[unlikely]]
      account_unusual_lull(warp, now);
    return warp;
  }
  /// Null if none is ready, or the scheduler wants none. It then tries again in the next cycle.
  ResidentWarp* ask(Cycle now);

  void take_slot(const ResidentWarp& warp, Cycle now) {
    take_slot(warp, std::exchange(last_, warp_set_of(warp.number)) == warp_set_of(warp.number), now);
  }
  /// For that warp: whether it is sure of the next slot.
  bool can_issue_again(const ResidentWarp& warp) const {
    return std::max(warp.wait.until(), free_at(warp.step->route)) <= next_issue_ && sure_until_ != 0;
  }
  /// Gives it that slot, and returns its cycle.
  Cycle issue_again(const ResidentWarp& warp) {
    const Cycle now = next_issue_;
    take_slot(warp, true, now);
    return now;
  }
  /// Once that warp has its next `wait`. The host works on the others' times meanwhile.
  void end_turn(const ResidentWarp& warp) {
    plan(warp.number);
    add_to_plan(warp);
  }

  /// Between `take_slot` and `end_turn`: no other branch issues before then.
  void hold_branches(Cycle until) {
    readiness_.hold(Pipe::branch, std::max(until, readiness_.free_at(Pipe::branch)));
  }

  /// Nothing moves in its pipes for so long.
  void pause(Cycle now, Cycle cycles) {
    for (unsigned number = 0; number < kPipeCount; ++number) {
      const auto pipe = static_cast<Pipe>(number);
      readiness_.hold(pipe, std::max(readiness_.free_at(pipe), now) + cycles);
    }
    doubt_plan();
  }

  /// The memory instruction just issued stays in this sub-core's queue until that cycle. Since it has that
  /// queue to wait in, the next may issue half an interval before its turn.
  void queue_memory_until(Cycle cycle, Cycle now, Cycle interval) {
    memory_queue_[queue_place_] = cycle;
    queue_place_ = queue_place_ + 1 == memory_queue_.size() ? 0 : queue_place_ + 1;
    memory_turn_ = std::max(memory_turn_, now) + interval;
    readiness_.hold(Pipe::memory, std::max(memory_turn_ - interval / 2, memory_queue_[queue_place_]));
  }

 private:
  /// It has no branch, since the host can't guess what differs from one warp to the next.
  void take_slot(const ResidentWarp& warp, bool goes_on, Cycle now) {
    const Step& step = *warp.step;
    account_lull(warp, next_slot_, std::max(next_slot_, warp.wait.until()), now);
    next_slot_ = now + 1;
    const Pipe pipe = step.route.pipe(readiness_.free_at(step.route.first) > now);
    readiness_.hold(pipe, now + step.interval);
    warp.counters->busy[pipe] += step.interval;
    operands_read_ = std::max(operands_read_, now * kOperandTicks) + step.operand_times[goes_on];
    next_issue_ = std::max(now + 1, operands_read_ / kOperandTicks);
  }
  void plan(unsigned but = Readiness::kNobody) {
    const Readiness::Turn turn = readiness_.next(next_issue_, but);
    next_try_ = turn.time;
    ready_ = turn.ready;
  }
  void add_to_plan(const ResidentWarp& warp) {
    const Cycle until = warp.wait.until();
    const Route route = warp.step->route;
    const unsigned number = warp.number;
    const Cycle time = std::max({until, free_at(route), next_issue_});
    ready_ = (ready_ & -WarpSet{time >= next_try_}) | WarpSet{time <= next_try_} << number;
    next_try_ = std::min(next_try_, time);
    readiness_.set(number, until, route);
  }
  void doubt_plan() { sure_until_ = 0; }
  unsigned ask_scheduler(WarpSet ready, Cycle now);

  Cycle free_at(Route route) const {
    return std::min(readiness_.free_at(route.first), readiness_.free_at(route.second));
  }

  /// Idle slots are charged to what held up the warp that ends the lull: first its wait, then its pipe.
  static void account_lull(const ResidentWarp& issuing, Cycle begin, Cycle woke, Cycle end) {
    issuing.counters->stall(issuing.wait.blame(), woke - begin);
    issuing.counters->stall({issuing.step->crowded, issuing.step->blame.line}, end - woke);
  }
  void account_unusual_lull(const ResidentWarp& issuing, Cycle now);
  void give_number(ResidentWarp& warp);
  /// Closes the gaps between the warps' numbers.
  void renumber(Cycle now);

  Cycle next_try_ = kNever;
  Cycle sure_until_ = 0;
  WarpSet ready_ = 0;  ///< At the next try, if it is sure.
  WarpSet resident_ = 0;
  WarpSet last_ = 0;
  WarpSet yielded_ = 0;
  WarpSet firsts_ = 0;
  Cycle next_slot_ = 0;  ///< The first cycle that is not accounted for.
  Cycle next_issue_ = 0;
  std::uint64_t operands_read_ = 0;  ///< When the register file is free, in kOperandTicks.
  OldestGroup* usual_;               ///< The scheduler, if it is that usual one, which is inlined.
  unsigned next_number_ = 0;
  unsigned number_;
  WarpScheduler& scheduler_;
  Cycle declined_slots_ = 0;         ///< Since the last issue.
  std::vector<Cycle> memory_queue_;  ///< A ring of when the latest memory instructions leave it.
  std::size_t queue_place_ = 0;
  Cycle memory_turn_ = 0;  ///< When the next may leave that queue.
  Readiness readiness_;
  std::array<ResidentWarp*, 64> warps_{};
};

/// The one with the fewest warps. Of several, the first from `next` on, which then moves past it.
Subcore& emptiest(std::span<Subcore> subcores, unsigned& next);

}  // namespace warpsim::timing
