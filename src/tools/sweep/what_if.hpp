// `sweep --what-if`: an axis along which the limits of `ideal` are lifted one at a time.
#pragma once

#include "sweep/plan.hpp"

namespace warpsim::sweep {

/// Its first row lifts nothing. A limit is left out if the study says something of it, or the GPU doesn't
/// have it. Throws config::Error if none is left.
Variation lifted_limits(const Study& study);

/// For each application, what each of its kernels would gain at most. Other axes are at their baselines.
std::string what_if_tables(const Plan& plan, const Path& folder);

}  // namespace warpsim::sweep
