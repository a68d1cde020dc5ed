// Times a slice of a launch's groups on the model, for no longer than it takes to learn their pace.
#pragma once

#include <functional>

#include "sampling/effort.hpp"
#include "sampling/subject.hpp"
#include "sampling/work.hpp"
#include "stats/launch_stats.hpp"
#include "timing/model.hpp"

namespace warpsim::sampling {

struct Trial {
  Slice slice;               ///< The groups that started.
  bool is_cut = false;       ///< They were stopped before their end.
  stats::LaunchStats stats;  ///< As of a launch of that slice.
  double rate = 0;           ///< Instructions a cycle, while the GPU was as full as it gets.
  double doubt = 0;          ///< How far that may be from their lasting rate, as a share of it.
  double residents = 0;      ///< The groups that were under way then.
  double overhead = 0;       ///< The cycles beyond that rate: of the start, and unless it is cut of the end.
  double wait = 0;           ///< The part of those that was for page tables.
  double lone_rate = 0;      ///< Of one group with the GPU to itself.
};

/// All that was timed of a launch.
struct Trials {
  std::vector<Trial> slices;
  std::optional<Trial> straggler;  ///< A group that may outlast the others.
};

/// Whether the launch was timed from its start to its end.
inline bool is_whole(std::span<const Trial> trials, const Subject& subject) {
  return trials.size() == 1 && !trials[0].is_cut && trials[0].slice.size() == subject.groups();
}

struct Bench {
  timing::Model& model;  ///< Idle.
  const config::Config& config;
  bool profiles = false;
  /// Called now and then. False abandons the trial.
  std::function<bool()> goes_on;
  bool is_exact = false;  ///< The model has itself run all that came before.
};

/// It leaves memory as it was. Unless it `finishes` them, it may cut the groups short.
Trial time_slice(const Bench& bench, const Subject& subject, const Sketch& sketch, Slice slice,
                 bool finishes);
/// Likewise, one group or cluster with the GPU to itself.
Trial time_alone(const Bench& bench, const Subject& subject, const Sketch& sketch, std::uint64_t group);

}  // namespace warpsim::sampling
