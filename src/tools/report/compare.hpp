// Two runs, two sweeps or two variants of a kernel, side by side as text.
#pragma once

#include "totals/run.hpp"

namespace warpsim::report {

struct Side {
  std::filesystem::path path;  ///< A statistics file, a point's folder or a sweep.
  std::string selection;       ///< Words that mean one kernel or variant, or empty for all.
};

/// Throws std::runtime_error.
std::string compare(const Side& a, const Side& b);

/// Takes a statistics file or a point's folder. Throws std::runtime_error if it holds no launches.
totals::Run read_launches(const std::filesystem::path& path);

}  // namespace warpsim::report
