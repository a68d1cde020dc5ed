// Chooses the setting that a sweep's speed-ups are over.
#pragma once

#include "sweep/plan.hpp"

namespace warpsim::sweep {

/// Gives each axis but the applications' its baseline: the value that the study asks for, or else the GPU's
/// own, or else the first. Throws config::Error if the study asks for one that it doesn't have.
void choose_baselines(const Study& study, Grid& grid);

/// The same for a folder that doesn't say, from its points' statistics.
void infer_baselines(Grid& grid, const Path& folder);

/// "core.count=132 (the preset's own), core.scheduler=lrr (the first value)"
std::string describe_baseline(const Grid& grid);

}  // namespace warpsim::sweep
