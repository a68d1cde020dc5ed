// Says why a kernel takes the cycles it does, and what to try. docs/report.md gives the rules.
#pragma once

#include "report/places.hpp"

namespace warpsim::report {

struct Finding {
  std::string cause;  ///< A few words, such as "bank conflicts".
  Place place;        ///< No line if none stands out.
  std::string sentence, advice;
};

/// The bottleneck of a launch, or of a sum of launches.
Finding diagnose(const stats::LaunchStats& launch, const Places& places);

/// The waste on each line, whether or not it limits the kernel.
std::vector<Finding> line_findings(const Places& places);

}  // namespace warpsim::report
