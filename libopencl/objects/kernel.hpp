// A kernel object: a function of a program, and the arguments set for it.
#pragma once

#include "opencl/objects/memory.hpp"
#include "opencl/objects/program.hpp"

namespace warpsim::opencl {

struct Kernel : Handled<cl_kernel, CL_INVALID_KERNEL> {
  /// A memory object as an argument. The kernel doesn't keep it alive, but each launch does.
  struct MemoryArgument {
    std::weak_ptr<Memory> memory;
    std::size_t offset = 0;
    bool may_write = false;
  };
  using Argument = std::variant<std::monostate, device::Argument, MemoryArgument>;

  Kernel(std::shared_ptr<Program> owner, const std::string& name);
  ~Kernel() override { --program->kernel_count; }

  /// What all devices agree on: the name and the parameters.
  const Function& signature() const { return functions.begin()->second; }
  /// Fails unless the program was built for the device.
  const Function& function_for(const Device& target) const;
  /// What a query about the device describes. A null handle stands for the program's only device.
  const Function& described_for(cl_device_id target) const;

  const std::shared_ptr<Program> program;
  const std::shared_ptr<Context> context;
  std::map<unsigned, Function> functions;  ///< By the device's index.
  std::vector<Argument> arguments;
};

}  // namespace warpsim::opencl
