// Stays with one warp until it stalls, then goes to the oldest work-group that has one ready. A group's warps
// take turns, so they keep abreast. That is what an H100 does.
#pragma once

#include <array>

#include "warpsim/warp_scheduler.hpp"

namespace warpsim::timing {

class OldestGroup final : public WarpScheduler {
 public:
  static constexpr bool kSharesNothing = true;

  unsigned choose(const WarpChoice& choice) override {
    WarpSet& waiting = waiting_[choice.subcore];
    // Like `choice.group_of`, for the last one's group.
    const WarpSet after = -(choice.last << 1), behind = choice.firsts & after;
    const WarpSet group = (behind - 1) & ~behind & -warp_set_of(youngest((choice.firsts & ~after) | 1));
    waiting = if_any(choice.last & ~choice.ready, waiting ^ ((waiting ^ after) & group), waiting);
    // Where the groups begin that are younger than the oldest ready warp's.
    const WarpSet later = choice.firsts & (choice.ready ^ -choice.ready);
    const WarpSet among = choice.ready & ~later & (later - 1);
    const WarpSet next = if_any(among & waiting, among & waiting, among);
    return oldest(if_any(choice.ready & choice.last, choice.last, next));
  }

 private:
  /// GCC would make this a branch, which the host can't guess.
  static WarpSet if_any(WarpSet warps, WarpSet then, WarpSet otherwise) {
    asm("test %1, %1; cmovnz %2, %0" : "+r"(otherwise) : "r"(warps), "r"(then) : "cc");
    return otherwise;
  }

  std::array<WarpSet, kMaxSubcores> waiting_{};  ///< Of each group, the warps after the one that issued last.
};

inline const Registration<OldestGroup> oldest_group(
    "oldest_group", "Greedy, then the oldest work-group, whose warps take turns");

}  // namespace warpsim::timing
