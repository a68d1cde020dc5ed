// What the warps of one cluster know of each other, through barriers that only some take part in. These are
// vector clocks, which are made when the first such barrier is reached.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "exec/paths.hpp"

namespace warpsim::check {

/// Warps are numbered through the cluster, by their groups' ranks.
class Clocks {
 public:
  using u32 = exec::u32;
  using Key = std::pair<u32, exec::Token>;  ///< With the rank of the group that the token is of.

  Clocks(u32 groups, u32 warps_each) : warps_each_(warps_each), warps_(groups * warps_each) {}

  /// `last_barrier` is when its whole group last met.
  void release(u32 warp, Key key, u32 last_barrier, u32 now) {
    known_.resize(warps_, Clock(warps_));
    Clock& clock = tokens_.try_emplace(key, warps_).first->second;
    merge(clock, known_[warp]);
    for (u32 other = warp / warps_each_ * warps_each_, left = warps_each_; left > 0; ++other, --left)
      clock[other] = std::max(clock[other], other == warp ? now : last_barrier);
  }

  void acquire(u32 warp, Key key) {
    if (const auto token = tokens_.find(key); token != tokens_.end()) merge(known_[warp], token->second);
  }

  /// All the warps of a group learn what any of them knows.
  void meet(u32 rank) {
    if (known_.empty()) return;
    const auto first = known_.begin() + std::ptrdiff_t{rank} * warps_each_;
    std::for_each(first + 1, first + warps_each_, [&](const Clock& clock) { merge(*first, clock); });
    std::fill(first + 1, first + warps_each_, *first);
  }

  /// What `other` did before this time comes before what `warp` does now.
  u32 known(u32 warp, u32 other) const { return known_.empty() ? 0 : known_[warp][other]; }

 private:
  using Clock = std::vector<u32>;

  static void merge(Clock& into, const Clock& from) {
    std::ranges::transform(into, from, into.begin(), [](u32 a, u32 b) { return std::max(a, b); });
  }

  u32 warps_each_, warps_;
  std::vector<Clock> known_;
  std::map<Key, Clock> tokens_;
};

}  // namespace warpsim::check
