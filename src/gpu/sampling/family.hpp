// Between launches: what those of one kernel that were timed say of the next, and when to time another.
#pragma once

#include <deque>

#include "sampling/work.hpp"
#include "stats/launch_stats.hpp"

namespace warpsim::sampling {

/// How far a launch that is timed whole may be off, because L2 was warmed and not simulated.
inline constexpr double kDoubtOfWarming = 0.03;

/// What launches are compared by.
struct Traits {
  Work work;
  Load load;
  Mix mix;
  std::uint64_t arguments = 0;
  double unseen = 0;  ///< The instructions that its longest group has more than any that was tried.
  double wait = 0;    ///< For its page tables, which follows from what ran before it.

  double distance(const Traits& other) const {
    return load.distance(other.load) + mix.distance(other.mix) / 2;
  }
};

/// Launches of one machine program, with one size of group and of local memory.
class Family {
 public:
  bool is_empty() const { return members_.empty(); }
  /// Whether it would go by the first launch, with no other like that timed yet. The first found in L2 what
  /// other kernels had left, which may be clean where its own lines are dirty.
  bool goes_by_first(const Traits& traits) const {
    return has_first_ && !is_empty() && &nearest(traits) == &members_.front();
  }
  /// How far a prediction for such a launch may be off, beyond the error of the launch that it goes by.
  double novelty(const Traits& traits) const;
  /// Whether timing it would show something that its traits can't: its arguments are new, or the launches
  /// have been four times as many since one was last timed.
  bool is_worth_checking(const Traits& traits) const;

  /// Fills in the timed statistics, and returns how far the cycles may be off, as a share of them.
  double predict(const Traits& traits, stats::LaunchStats& stats);
  /// Of a launch that was timed.
  void add(const Traits& traits, const stats::LaunchStats& stats, double doubt);

  /// The last launch's instructions, its sectors and its longest group's instructions: as its sketch had
  /// them, and as they were.
  std::array<double, 3> last_guess{}, last_truth{};
  double first_timed_share = 0;  ///< Of the first launch's instructions.

 private:
  struct Member {
    Traits traits;
    stats::LaunchStats stats;
    double doubt;

    double own_cycles() const { return std::max(static_cast<double>(*stats.cycles) - traits.wait, 1.0); }
  };

  const Member& nearest(const Traits& traits) const;
  double cycles_by(const Member& member, const Traits& traits) const;
  double cycles_by_repeats(const Member& member, const Traits& traits) const;

  std::deque<Member> members_;
  std::uint64_t launches_ = 0, launches_when_timed_ = 0;
  bool has_first_ = true;
  // What predictions have been off by: between launches that seem alike, and for each unit of distance.
  double noise_ = 0.015, roughness_ = 0.6;
};

}  // namespace warpsim::sampling
