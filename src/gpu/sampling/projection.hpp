// Within a launch: which slices to time, and what the whole launch takes by them.
#pragma once

#include "sampling/trial.hpp"

namespace warpsim::sampling {

/// One for each kind of group that holds a fair share of the work, in the grid's order. It may be the whole
/// launch.
std::vector<Slice> choose_slices(const Subject& subject, const Sketch& sketch, const Effort& effort,
                                 unsigned cores);

/// The group that may outlast the others by the most, if any may by enough to matter.
std::optional<std::uint64_t> find_straggler(const Subject& subject, const Census& census,
                                            std::span<const Trial> slices);

/// Fills in the timed statistics, and returns how far the cycles may be off, as a share of them. `stats` has
/// its instructions. There is a trial.
double project(const Subject& subject, const Sketch& sketch, const Census& census, const Trials& trials,
               unsigned cores, stats::LaunchStats& stats);

}  // namespace warpsim::sampling
