#include "timing/core/subcore.hpp"

#include "timing/mechanisms.hpp"

namespace warpsim::timing {

void Subcore::admit(ResidentWarp& warp, Cycle now) {
  if (resident_ == 0) next_slot_ = std::max(next_slot_, now);
  const bool has_many_gaps = next_number_ == Readiness::kUsualCount && warp_count() < next_number_ * 3 / 4;
  if (has_many_gaps || next_number_ == warps_.size()) renumber(now);
  warp.subcore = number_;
  give_number(warp);
}

void Subcore::give_number(ResidentWarp& warp) {
  warp.number = next_number_++;
  if (resident_ == 0 || warps_[youngest(resident_)]->group != warp.group) firsts_ |= warp_set_of(warp.number);
  warps_[warp.number] = &warp;
  resident_ |= warp_set_of(warp.number);
  readiness_.set_warp_count(next_number_);
}

void Subcore::renumber(Cycle now) {
  const WarpSet old_last = std::exchange(last_, 0);
  yielded_ = firsts_ = 0;
  readiness_.clear();
  doubt_plan();
  next_number_ = 0;
  for (WarpSet left = std::exchange(resident_, 0); left != 0; left &= left - 1) {
    ResidentWarp& warp = *warps_[oldest(left)];
    if (warp_set_of(warp.number) == old_last) last_ = warp_set_of(next_number_);
    give_number(warp);
    await(warp, now);
  }
}

WarpInfo Subcore::info(unsigned warp) const {
  if (warp >= warps_.size() || (resident_ & warp_set_of(warp)) == 0)
    throw MechanismError("the warp scheduler asked about warp " + std::to_string(warp) +
                         ", which the sub-core doesn't have");
  return describe(*warps_[warp]);
}

ResidentWarp* Subcore::ask(Cycle now) {
  readiness_.move_on(now);
  next_issue_ = std::max(next_issue_, now);
  plan();
  const bool is_usual = usual_ != nullptr && yielded_ == 0;
  sure_until_ = is_usual && readiness_.has_memory_room() ? readiness_.horizon() : 0;
  if (next_try_ != now) return nullptr;
  if (is_usual) return &choose(now);
  const unsigned chosen = ask_scheduler(ready_, now);
  if (chosen == kNoWarp) {
    plan();
    return nullptr;
  }
  account_unusual_lull(*warps_[chosen], now);
  return warps_[chosen];
}

[[gnu::noinline]] unsigned Subcore::ask_scheduler(WarpSet ready, Cycle now) {
  // One that waits only for its pipe keeps its precedence.
  WarpSet others = readiness_.known() & ~yielded_;
  while (others != 0 && readiness_.cycle_of(oldest(others)) > now) others &= others - 1;
  if (others == 0) yielded_ = 0;
  const auto ask = [&](WarpSet among) {
    Tally& tally = *warps_[oldest(among)]->counters->tally;
    const unsigned chosen =
        tally.counting(scheduler_).choose({among, resident_, last_, now, number_, this, firsts_});
    if (chosen != kNoWarp && (chosen >= warps_.size() || (among & warp_set_of(chosen)) == 0))
      throw MechanismError("the warp scheduler chose warp " + std::to_string(chosen) +
                           ", which is not ready. To choose none, return kNoWarp");
    return chosen;
  };
  const WarpSet preferred = ready & ~yielded_;
  unsigned chosen = preferred != 0 ? ask(preferred) : kNoWarp;
  if (chosen == kNoWarp && preferred != ready) chosen = ask(ready);
  if (chosen != kNoWarp) return chosen;
  ++declined_slots_;
  next_issue_ = now + 1;
  plan();
  return kNoWarp;
}

// If the warp came during the lull, the slots before go to what the oldest warp waits for. Those that the
// scheduler let pass are taken as the last.
[[gnu::noinline]] void Subcore::account_unusual_lull(const ResidentWarp& issuing, Cycle now) {
  const Cycle end = now - std::min(std::exchange(declined_slots_, 0), now - next_slot_);
  const Cycle came = std::clamp(issuing.since, next_slot_, end);
  const ResidentWarp& senior = *warps_[oldest(resident_)];
  senior.counters->stall(senior.wait.blame(), came - next_slot_);
  account_lull(issuing, came, std::clamp(issuing.wait.until(), came, end), end);
  issuing.counters->stall({Stall::scheduler, issuing.step->blame.line}, now - end);
  next_slot_ = now;
}

Subcore& emptiest(std::span<Subcore> subcores, unsigned& next) {
  const unsigned count = subcores.size();
  unsigned best = next;
  for (unsigned step = 1, other = best; step < count; ++step) {
    other = other + 1 < count ? other + 1 : 0;
    if (subcores[other].warp_count() < subcores[best].warp_count()) best = other;
  }
  next = best + 1 < count ? best + 1 : 0;
  return subcores[best];
}

}  // namespace warpsim::timing
