// Tables of what differs between two configurations, and between two kernels' figures.
#pragma once

#include "stats/launch_stats.hpp"

namespace warpsim::report {

/// Empty if this version doesn't know one of the configurations.
std::string key_differences(const stats::LaunchStats& first, const stats::LaunchStats& second);

std::string figure_differences(const stats::LaunchStats& a, const stats::LaunchStats& b);

}  // namespace warpsim::report
