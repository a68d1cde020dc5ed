// How long a launch of long groups takes to run out, from the pace of a full GPU and that of a lone group.
#pragma once

#include "sampling/trial.hpp"

namespace warpsim::sampling {

/// The cycles for groups of these instructions, which start in this order. Each slows the others of its core,
/// and all others through memory, as far as the trial found those units busy.
double cycles_to_run_out(std::span<const double> groups, const Trial& trial, unsigned cores,
                         std::uint64_t wave);

}  // namespace warpsim::sampling
