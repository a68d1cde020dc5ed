// A program loaded from PTX, and its kernels.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.hpp"
#include "device/memory.hpp"

namespace warpsim::device {

/// A kernel's parameter, as far as its PTX tells.
struct Parameter {
  /// A pointer that the PTX doesn't mark with `.ptr` is a `value` of 8 bytes.
  enum class Kind : std::uint8_t { value, global, constant, local, read_image, write_image, sampler };
  Kind kind = Kind::value;
  std::string name;
  std::size_t size = 0, alignment = 1;
};

struct KernelCode;

/// Immutable. It keeps alive all that it needs, so it may outlive its program.
struct Kernel {
  std::string name;   ///< For people.
  std::string entry;  ///< In the PTX.
  std::vector<Parameter> parameters;
  std::optional<Dim3> required_group_size;
  std::optional<Dim3> required_cluster_size;  ///< In work-groups.
  bool needs_cluster = false;                 ///< A launch must give a size, if it has none of its own.
  std::uint64_t max_cluster_groups = UINT64_MAX;
  std::uint64_t declared_group_size = UINT64_MAX;  ///< The most work-items that its source allows.
  std::uint64_t max_group_size = 0;                ///< Work-items, within the limit that its registers set.
  std::uint64_t local_bytes = 0;                   ///< Of its own __local variables.
  std::uint64_t private_bytes = 0;                 ///< For each work-item, beyond its registers.
  unsigned registers = 0;
  bool may_wait = false;     ///< A loop of it polls memory, so what it does may depend on when others write.
  bool sees_timing = false;  ///< Its results show the order of atomics, the clock, or where a group ran.
  bool prints = false;
  bool uses_heap = false;  ///< It calls malloc or free.
  std::shared_ptr<const KernelCode> code;
};

using Program = std::vector<std::shared_ptr<const Kernel>>;

/// Whether the text is well-formed PTX.
bool is_ptx(std::string_view text);

/// What the source calls each kernel's parameters, by the kernel's name. PTX only numbers them.
using ParameterNames = std::map<std::string, std::vector<std::string>>;

/// Parses and lowers every kernel. Throws std::runtime_error, whose message is fit for a build log. `source`
/// and `build_options` are what the PTX was compiled from, for the statistics.
Program load_program(std::string_view ptx, const config::Config& config, AddressSpace& memory,
                     std::string_view source = {}, const ParameterNames& names = {},
                     std::string_view build_options = {});

/// How many such work-groups a core holds. `local_bytes` includes the kernel's own.
unsigned groups_per_core(const Kernel& kernel, std::uint64_t work_items, std::uint64_t local_bytes,
                         const config::Config& config);
/// How many clusters of so many such work-groups the GPU holds.
std::uint64_t resident_clusters(const Kernel& kernel, std::uint64_t work_items, std::uint64_t local_bytes,
                                unsigned size, const config::Config& config);
/// What a core can share out among its work-groups.
std::uint64_t local_memory_per_core(const config::Config& config);

/// Where the variables of the kernel's program lie, or 0 if it has none.
Address variables_address(const Kernel& kernel);

/// The lowered program, with what the hardware issues for each operation.
std::string disassemble(const Kernel& kernel);

}  // namespace warpsim::device
