// Decides what of each launch is timed, and gives every launch its cycles and counters.
#pragma once

#include <map>

#include "sampling/family.hpp"
#include "sampling/trial.hpp"

namespace warpsim::sampling {

/// Of a launch that was timed from its start to its end. It `is_exact` if all before it were too.
stats::Estimate bounds_of_whole(stats::Count cycles, bool is_exact);

class Estimator {
 public:
  explicit Estimator(const config::Config& config)
      : effort_(config.sampling.error), cores_(config.core.count), l2_bytes_(config.l2.size) {}

  /// Before a launch runs: the slices to time, in the grid's order. None, if earlier launches say enough.
  std::vector<Slice> plan(const Subject& subject, const Sketch& sketch);
  /// Whether a slice's groups are to run to their end. Cutting them short is the least sure way.
  bool finishes(const Subject& subject, const Sketch& sketch, Slice slice) const;
  /// Whether the slice is the start of a few waves that stream far more than L2 holds. What L2 has at that
  /// time says nothing of the rest.
  bool begins_a_stream(const Subject& subject, const Sketch& sketch, Slice slice) const;
  /// After it has run. `stats` has what functional mode knows. `is_exact` is as above.
  void estimate(const Subject& subject, const Sketch& sketch, const Census& census, const Trials& timed,
                bool is_exact, stats::LaunchStats& stats);

 private:
  struct Kept {
    Family family;
    std::uint64_t last_used = 0;
  };

  Family& family_of(const Subject& subject);
  bool is_short(const Work& launch) const;
  bool is_best_whole(const Subject& subject, const Sketch& sketch) const;
  double times_l2(const Sketch& sketch) const;
  bool is_in_reserve(double cost) const;

  Effort effort_;
  unsigned cores_;
  std::uint64_t l2_bytes_;
  std::map<std::tuple<std::uint32_t, Dim3, std::uint32_t, std::uint64_t>, Kept> families_;
  std::uint64_t launches_ = 0;
  double cost_of_all_ = 0, spent_ = 0;  ///< Of timing every launch so far, and of what was timed
  double spent_of_reserve_ = 0;         ///< beside this.
};

}  // namespace warpsim::sampling
