// The work-groups that a core holds: their seats and their warps' slots, and their comings and goings.
#pragma once

#include <deque>

#include "timing/core/warp.hpp"

namespace warpsim::timing {

class Residents {
 public:
  Residents(unsigned max_warps, std::pmr::memory_resource* arena);

  bool empty() const { return vacant_.size() == groups_.size(); }

  /// Starts a work-group. Its warps have no sub-core yet.
  ResidentGroup& admit(const Residency& residency, CoreCounters& counters, Cycle now);
  void warp_ended(ResidentWarp& warp, Cycle now);
  void leave_if_done(ResidentGroup& group, Cycle now);

  /// By the launch's number and its own. Null if it is not under way here.
  ResidentGroup* find(std::uint64_t launch, std::uint64_t number);
  /// Adds the launch's unfinished work-groups.
  void list_groups(const TimedLaunch& launch, std::vector<const exec::WorkGroup*>& list) const;

  /// The reader clears it.
  std::vector<Residency> departures;

 private:
  ResidentGroup& take_seat(Cycle now);

  std::pmr::memory_resource* arena_;
  std::deque<ResidentGroup> groups_;
  std::vector<ResidentGroup*> vacant_;
  std::vector<std::uint8_t> free_slots_;
};

}  // namespace warpsim::timing
