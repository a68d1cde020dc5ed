// Lowers one function of a module, and describes the kernel that it becomes.
#pragma once

#include "device/kernel_code.hpp"
#include "lower/variables.hpp"

namespace warpsim::device {

/// It fills in the part of `code` that comes of lowering.
Kernel make_kernel(const ptx::Module& module, const ptx::FunctionInfo& function,
                   const lower::Variables& variables, const config::Config& config,
                   const std::shared_ptr<KernelCode>& code);

}  // namespace warpsim::device
