// What ptxas does: PTX to a machine program.
#pragma once

#include <functional>

#include "exec/program.hpp"
#include "lower/variables.hpp"
#include "ptx/module.hpp"

namespace warpsim::lower {

struct Options {
  bool optimize = true;
  unsigned max_registers = 255;
  /// For a kernel with this much shared memory: the registers that it can have without a core holding fewer
  /// of its work-groups. It may be empty.
  std::function<unsigned(std::uint64_t shared_bytes)> free_registers;
  /// The PTX is CUDA's: its textures are objects, and it is lowered as ptxas does for CUDA.
  bool is_cuda = false;
  /// It decides which of the matrix and asynchronous instructions there are.
  double compute_capability = 9;
};

/// Lowers a kernel, with every function that it calls inlined. Throws ptx::Error for what isn't supported.
exec::Program lower_kernel(const ptx::Module& module, const ptx::FunctionInfo& kernel,
                           const Variables& variables, const Options& options);

}  // namespace warpsim::lower
