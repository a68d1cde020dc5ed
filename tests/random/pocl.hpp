// PoCL, as a second opinion.
#pragma once

#include "random/generators.hpp"

namespace warpsim::random_kernels {

/// The output of a kernel in OpenCL C. Throws std::runtime_error if PoCL isn't installed, or fails.
Words run_on_pocl(const Case& kernel, const char* options);

}  // namespace warpsim::random_kernels
