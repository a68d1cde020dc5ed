// One run of a kernel: what goes in, and what comes out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "device/program.hpp"
#include "image/image.hpp"
#include "stats/launch_stats.hpp"

namespace warpsim::device {

using ValueArgument = std::vector<std::byte>;

/// A __global or __constant pointer to `offset`. With no allocation, `offset` is the pointer's whole value.
struct BufferArgument {
  std::shared_ptr<Allocation> allocation;
  std::uint64_t offset = 0;
};

struct LocalArgument {
  std::uint64_t size = 0;
};

struct ImageArgument {
  BufferArgument memory;
  image::Layout layout;
};

using Argument = std::variant<ValueArgument, BufferArgument, LocalArgument, ImageArgument, image::Sampler>;

struct Range {
  Address address = 0;
  std::uint64_t size = 0;
};

/// Told, by one thread at a time, before a launch touches bytes of a buffer. It returns a range around them
/// in the same allocation, of which it need not be told again.
using Watcher = std::function<Range(const std::shared_ptr<Allocation>&, Range)>;

struct Preview;

struct Launch {
  std::shared_ptr<const Kernel> kernel;
  std::vector<Argument> arguments;
  unsigned dimensions = 1;
  Dim3 global_offset{0, 0, 0};
  Dim3 global_size{1, 1, 1};       ///< No dimension is 0.
  std::optional<Dim3> local_size;  ///< Divides `global_size`. Without one, the device chooses.

  std::uint64_t dynamic_local_bytes = 0;  ///< Of CUDA's `extern __shared__` array.
  std::optional<Dim3> cluster_size;       ///< In work-groups. It divides their number.
  bool cooperative = false;               ///< All its work-groups fit the device, and run at the same time.
  int priority = 0;                       ///< Waiting work-groups of a lower number start first.
  /// If the kernel `uses_heap`: an allocation that began as zeros, and that its context's launches share.
  Range heap;
  std::uint64_t stack_limit = 0;  ///< Bytes for each work-item, if it recurses. 0 leaves it to the device.
  /// From its start to its first work-group. By default, dispatch.launch_overhead and that of its images.
  std::optional<Nanoseconds> overhead;

  Watcher watcher;
  std::shared_ptr<const Preview> preview;  ///< If it has been run ahead of its time.
};

/// The local memory that each of a launch's work-groups takes, with the padding between its parts.
std::uint64_t local_memory_bytes(const Kernel& kernel, const std::vector<Argument>& arguments,
                                 std::uint64_t dynamic_bytes = 0);

using LaunchId = std::uint64_t;

/// A work-group's stay on a core, in the platform's time.
struct GroupSpan {
  std::uint64_t group = 0;  ///< Its number in the grid, with x varying fastest.
  unsigned core = 0;
  Nanoseconds start{}, end{};
};

/// A launch with more work-groups reports no spans.
inline constexpr std::uint64_t kMostSpans = 4 << 20;

struct Completion {
  LaunchId id = 0;
  Nanoseconds start{}, end{};          ///< For event profiling: launch overhead is included.
  std::string output;                  ///< What the kernel printed.
  std::vector<std::string> warnings;   ///< For standard error, such as an access out of bounds.
  std::optional<std::string> fault;    ///< Why the launch failed, if it did.
  bool failed_assertion = false;       ///< That is the fault.
  std::vector<Address> bad_addresses;  ///< One for each operation that left the global memory.
  stats::LaunchStats stats;            ///< Its `launch` and `device` are left for the caller to number.
  std::vector<GroupSpan> spans;        ///< In any order. Only in performance mode, with Settings::trace_path.
};

/// A launch that has had its effect on memory, and that has yet to take its place in simulated time.
struct Preview {
  Completion completion;  ///< Without its id and times.
  /// In performance mode, copies of what it touched, as it found them. It runs again on those, to be timed.
  std::vector<std::shared_ptr<Allocation>> memory;
  std::uint64_t bytes = 0;  ///< What they take of the host's memory.
};

}  // namespace warpsim::device
