// Marks the steps that the host can issue more quickly. That changes no cycle.
#pragma once

#include "timing/core/steps.hpp"

namespace warpsim::timing {

void mark_shortcuts(Steps& steps);

}  // namespace warpsim::timing
