// Finds the kernel or variant that a few words mean, such as "matmul TILE=16" or "fastest".
#pragma once

#include "totals/run.hpp"

namespace warpsim::report {

/// Throws std::runtime_error, which lists the choices, unless the words mean exactly one.
const totals::Kernel& select_kernel(const totals::Run& run, const std::string& words);

}  // namespace warpsim::report
