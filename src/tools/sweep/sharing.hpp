// The points of a sampled sweep share the samples that one run of their application saves.
//
// samples/ has a shelf for each application. A shelf has a few sets of samples, since one may not fit every
// GPU. A set is a copy of its point's definition and outcome, which say when it is stale, with the samples
// beside them.
#pragma once

#include "sweep/plan.hpp"
#include "sweep/staleness.hpp"

namespace warpsim::sweep {

/// The `detail` of a point for which the application didn't run.
inline constexpr const char* timed_from_samples = "timed from samples";

/// Gives each application a shelf, and removes the sets that are stale or of no point's. Puts first, of the
/// points that are to run, each application's largest GPU, whose samples serve the most others.
void share_samples(const Plan& plan, const Path& sweep, std::vector<std::size_t>& pending,
                   Staleness staleness);

/// Runs a point's script to its end, with a variable set. The limit is in seconds.
using RunScript =
    std::function<Outcome(const Point&, const char* variable, const std::string& value, double limit)>;

class Shelf {
 public:
  /// If another point is saving the first set, it waits for that. A point that has no shelf finds no sets.
  explicit Shelf(const Point& point);

  std::vector<Path> sets() const;
  /// Whether a run of the application should save its samples, in `new_set`.
  bool wants_set() const;
  Path new_set() const { return point_.folder() / ".samples"; }
  /// After a run that has, and that took so many seconds.
  void take_set(const Outcome& outcome, double seconds, const RunScript& run);

 private:
  /// Why the samples can't be shared, if the application has read times and they may matter to it.
  std::optional<std::string> dependence_on_times(const Outcome& outcome, double seconds,
                                                 const RunScript& run) const;

  const Point& point_;
  Path folder_;
  std::optional<FileLock> first_;
};

}  // namespace warpsim::sweep
