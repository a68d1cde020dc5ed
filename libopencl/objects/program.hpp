// A program: its source or binaries, and what has been built of them for each device.
#pragma once

#include "compiler/compiler.hpp"
#include "device/program.hpp"
#include "opencl/objects/context.hpp"

namespace warpsim::opencl {

/// A kernel of an executable.
struct Function {
  std::shared_ptr<const device::Kernel> code;
  /// From the source. For bare PTX it has no arguments, and only what the PTX tells.
  compiler::KernelInfo info;
};

/// Immutable. Devices that were built together share one.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string recorded_options;  ///< For the statistics: with those of what was linked.
  std::string log;
  std::optional<compiler::Binary> binary;
  bool is_bare_ptx = false;
  std::vector<Function> functions;
  std::map<std::string, std::size_t> by_name;             ///< Their places.
  mutable std::shared_ptr<const Build> with_far_indices;  ///< Once a launch has needed it.

  bool is_executable() const {
    return status == CL_BUILD_SUCCESS && binary->kind == compiler::BinaryKind::executable;
  }
};

struct Program : Handled<cl_program, CL_INVALID_PROGRAM> {
  Program(std::shared_ptr<Context> owner, Devices targets);

  const Build& build_for(const Device& target) const { return *builds.at(target.index); }
  /// The same for arguments that point into the middle of over 2 GiB, where two `int` indices can be 2^31
  /// apart. The source is compiled again at the first call. A program without source has only its one build.
  const Build& far_build_for(const Device& target) const;
  /// The names of the kernels of all its executables. Fails if it has no executable.
  std::vector<std::string> kernel_names() const;

  const std::shared_ptr<Context> context;
  const Devices devices;
  std::optional<std::string> source;
  bool is_linked = false;                                   ///< It came from clLinkProgram.
  std::map<unsigned, std::shared_ptr<const Build>> builds;  ///< By the device's index.
  bool is_building = false;
  unsigned kernel_count = 0;  ///< Of kernel objects.
};

}  // namespace warpsim::opencl
