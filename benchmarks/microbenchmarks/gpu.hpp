// The OpenCL device under test: programs, buffers, launches and the two ways of timing them.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace warpsim::microbenchmarks {

constexpr unsigned warp_size = 32;
constexpr unsigned sector_bytes = 32;
constexpr unsigned line_bytes = 128;
constexpr unsigned kib = 1024;
constexpr unsigned mib = 1024 * kib;

/// Throws std::runtime_error unless an OpenCL call succeeded.
void check(cl_int status, const char* call);

using Buffer = std::shared_ptr<_cl_mem>;

/// The size of a `local` pointer argument.
struct LocalBytes {
  std::size_t bytes;
};

/// A set of cores by %smid, which a kernel takes as a ulong4.
struct CoreSet {
  explicit CoreSet(const std::vector<unsigned>& cores);
  std::uint64_t bits[4] = {};
};

/// One kernel argument.
struct Argument {
  template <typename T>
  Argument(const T& value)
      : size(sizeof value),
        bytes(reinterpret_cast<const char*>(&value), reinterpret_cast<const char*>(&value + 1)) {}
  Argument(const Buffer& buffer) : Argument(reinterpret_cast<std::uintptr_t>(buffer.get())) {
    owner = buffer;
  }
  Argument(LocalBytes local) : size(local.bytes) {}

  std::size_t size;
  std::string bytes;
  Buffer owner;
};
using Arguments = std::vector<Argument>;

/// A kernel's source, which follows prelude.hpp and defines a kernel named `run`.
using Source = std::string;

struct Grid {
  std::size_t groups;
  std::size_t group_size;
};

class Gpu {
 public:
  /// Opens the first device that takes inline PTX: NVIDIA's or warpsim. If `program_folder` isn't empty,
  /// every program's source and binary are saved there.
  explicit Gpu(std::string program_folder);

  std::string name() const;
  std::string driver() const;
  std::uint64_t memory_bytes() const;
  unsigned cores() const { return number_info(CL_DEVICE_MAX_COMPUTE_UNITS); }
  unsigned clock_mhz() const { return number_info(CL_DEVICE_MAX_CLOCK_FREQUENCY); }
  bool is_simulated() const;
  /// How many samples a median needs. A simulator has no noise.
  unsigned samples(unsigned if_noisy) const;
  cl_command_queue queue() const { return queue_.get(); }
  /// For commands that run beside those of the first.
  cl_command_queue second_queue() const { return second_queue_.get(); }

  /// Its contents are undefined.
  Buffer allocate(std::size_t bytes);
  Buffer zeros(std::size_t bytes);
  Buffer upload(const std::vector<std::uint32_t>& words);
  std::vector<std::uint32_t> download(const Buffer& buffer, std::size_t words);
  /// A square of zeros.
  Buffer image(std::size_t side, cl_image_format format = {CL_RGBA, CL_FLOAT});
  /// A buffer of at least this size that benchmarks share. It holds zeros, and they store nothing else.
  Buffer arena(std::size_t bytes);

  /// Waits for the command that `enqueue` makes, and returns its event time.
  double command_ns(const std::function<cl_int(cl_event*)>& enqueue);
  /// Runs a kernel and returns its event time.
  double launch_ns(const Source& source, Grid grid, const Arguments& arguments);

  /// Runs it so many times back to back, and waits for the last.
  void repeat(const Source& source, Grid grid, const Arguments& arguments, std::size_t times);

  /// Runs a kernel that begins with TIMED_PARAMETERS, and returns the cycles of its slowest work-group.
  double cycles(const Source& source, Grid grid, unsigned steps, const Arguments& arguments = {});
  /// What one more step adds to such a kernel with warm caches. Fixed costs cancel.
  double cycles_per_step(const Source& source, Grid grid, unsigned steps, const Arguments& arguments = {});

 private:
  unsigned number_info(cl_device_info what) const;
  cl_kernel kernel(const Source& source);
  cl_kernel kernel(const Source& source, const Arguments& arguments);
  cl_int enqueue(cl_kernel kernel, Grid grid, cl_event* event) const;
  void save(cl_program program, const std::string& text) const;

  std::string program_folder_;
  cl_device_id device_ = nullptr;
  std::shared_ptr<_cl_context> context_;
  std::shared_ptr<_cl_command_queue> queue_, second_queue_;
  std::map<Source, std::shared_ptr<_cl_kernel>> kernels_;
  Buffer arena_;
  std::size_t arena_bytes_ = 0;
  Buffer times_;
};

}  // namespace warpsim::microbenchmarks
