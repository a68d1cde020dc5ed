// Times an application's saved samples in its place, for a point of a sweep.
#pragma once

#include <string>

namespace warpsim::replay {

/// The GPU and the statistics file come in the environment. Returns the exit status: not 0 if the samples
/// don't fit.
int time_saved_samples(const std::string& folder);

}  // namespace warpsim::replay
