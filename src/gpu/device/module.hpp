// PTX that has been parsed and whose variables have their places. Each kernel is lowered at its first use.
#pragma once

#include "device/launch.hpp"

namespace warpsim::device {

struct ModuleOptions {
  std::string_view source;  ///< What the PTX was compiled from, for profiles.
  ParameterNames parameter_names;
  /// Kernels get C++'s names, and `.managed` variables are shared with the host.
  bool is_cuda = false;
  std::string build_options;  ///< For the statistics.
};

/// One thread at a time may use it. It throws std::runtime_error, whose message is fit for a build log.
class Module {
 public:
  struct Variable {
    BufferArgument place;
    std::uint64_t size = 0;
  };

  /// The configuration and the options' source must outlive it.
  Module(std::string ptx, const config::Config& config, const AddressSpace& memory, ModuleOptions options);
  ~Module();

  const std::string& ptx() const;
  /// The kernels' names in the PTX, in its order.
  std::vector<std::string> entries() const;
  bool has_kernel(std::string_view entry) const;
  /// Null if there is none.
  std::shared_ptr<const Kernel> kernel(const std::string& entry);
  /// A global or constant variable of a CUDA module.
  std::optional<Variable> variable(const std::string& name) const;
  std::uint64_t constant_bytes() const;
  /// The block that holds them all, or null.
  const std::shared_ptr<Allocation>& variables() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warpsim::device
