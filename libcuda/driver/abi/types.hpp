// The types that cross CUDA's driver API, under our own names. A test holds them against NVIDIA's headers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(performance-enum-size): their sizes are the ABI's.
namespace warpsim::cuda {

enum class Result : int {
  success,
#define ERROR(code, name, runtime_name, text) name = (code),
#define RUNTIME_ERROR ERROR
#include "errors.def"
#undef ERROR
#undef RUNTIME_ERROR
};

using Handle = void*;
/// Into the device's or the host's memory: they share one address space.
using Pointer = std::uint64_t;
using Size = std::size_t;
using Uint64 = std::uint64_t;

inline constexpr int kVersion = 13000;
/// Streams that need not be made, besides null.
inline constexpr std::uintptr_t kLegacyStream = 1, kPerThreadStream = 2;

struct Triple {
  unsigned x, y, z;
};

enum class MemoryType : int { host = 1, device, array, unified };

/// One end of a copy.
struct CopyEnd {
  Size x = 0, y = 0, z = 0, level = 0;  ///< `x` is in bytes.
  MemoryType type = MemoryType::unified;
  Pointer host = 0, device = 0;
  Handle array = nullptr, context = nullptr;
  Size pitch = 0, height = 0;
};

struct Copy3d {
  CopyEnd from, to;
  Size width = 0, height = 1, depth = 1;  ///< `width` is in bytes.
};

struct Copy2d {
  struct End {
    Size x = 0, y = 0;
    MemoryType type = MemoryType::unified;
    Pointer host = 0, device = 0;
    Handle array = nullptr;
    Size pitch = 0;
  } from, to;
  Size width = 0, height = 1;
};

struct Memset {
  Pointer to = 0;
  Size pitch = 0;
  unsigned value = 0, element_size = 1;
  Size width = 0, height = 1;  ///< `width` is in elements.
};

struct Location {
  enum Type : int { none, device, host, host_numa, current_host_numa };
  int type = none, id = 0;
};

struct PoolProperties {
  int type = 1, handle_types = 0;
  Location location;
  void* security = nullptr;
  Size max_size = 0;
  std::array<char, 56> rest{};
};

struct PhysicalProperties {
  int type = 1, handle_types = 0;
  Location location;
  std::array<Uint64, 2> rest{};
};

struct Access {
  Location location;
  int flags = 0;
};

enum class ElementType : int { u8 = 1, u16, u32, s8 = 8, s16, s32, f16 = 0x10, f32 = 0x20 };

struct Element {
  ElementType type{};
  unsigned channels = 0;
};

struct ArrayShape {
  enum Flag : unsigned { layered = 1, surface = 2, cubemap = 4, gather = 8 };
  Size width = 0, height = 0, depth = 0;
  Element element;
  unsigned flags = 0;
};

struct FlatArrayShape {
  Size width = 0, height = 0;
  Element element;
};

struct Resource {
  enum Type : int { array, mipmap, linear, pitched };
  int type = array;
  union {
    Handle handle;
    Pointer address = 0;
  };
  Element element;
  Size width = 0, height = 0, pitch = 0;  ///< The `width` of linear memory is in bytes.
  std::array<int, 22> reserved{};
  unsigned flags = 0;
};

struct Sampling {
  enum Flag : unsigned {
    as_integer = 1,
    normalized = 2,
    srgb = 0x10,
    exact_trilinear = 0x20,
    seamless = 0x40
  };
  std::array<int, 3> addressing{};  ///< Wrap, clamp, mirror or border.
  int is_linear = 0;
  unsigned flags = 0, anisotropy = 0;
  int blends_levels = 0;
  float level_bias = 0, min_level = 0, max_level = 0;
  std::array<float, 4> border{};
  std::array<int, 12> reserved{};
};

struct LaunchAttribute {
  enum Id : int { cooperative = 2, cluster = 4, programmatic_event = 7, priority = 8, completion_event = 12 };
  union Value {
    std::array<char, 64> bytes{};
    int number;
    Triple size;
    Handle event;
  };
  int id = 0;
  Value value;
};

struct LaunchShape {
  Triple grid, block;
  unsigned shared_bytes = 0;
};

struct LaunchConfig {
  LaunchShape shape;
  Handle stream = nullptr;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
};

struct KernelNode {
  Handle function = nullptr;
  LaunchShape shape;
  void **arguments = nullptr, **extra = nullptr;
};

/// Since CUDA 12, a kernel of a library may stand in for the function.
struct KernelNode2 {
  KernelNode node;
  Handle kernel = nullptr, context = nullptr;
};

using HostFunction = void (*)(void*);
using StreamCallback = void (*)(Handle, Result, void*);
using SharedBytesFunction = Size (*)(int);

struct HostNode {
  HostFunction function = nullptr;
  void* data = nullptr;
};

struct AllocationNode {
  PoolProperties pool;
  const Access* access = nullptr;
  Size access_count = 0, size = 0;
  Pointer address = 0;
};

enum class NodeType : int { kernel, copy, memset, host, graph, empty, wait, record, allocate = 10, free };

/// A node of any type.
struct AnyNode {
  NodeType type = NodeType::empty;
  std::array<int, 3> reserved{};
  union {
    std::array<Uint64, 30> words{};
    KernelNode2 kernel;
    struct {
      std::array<Uint64, 2> flags_and_context;
      Copy3d copy;
    } memcpy;
    Memset memset;
    HostNode host;
    Handle handle;  ///< A graph or an event.
    AllocationNode allocation;
    Pointer address;
  };
};

struct UpdateResult {
  enum Kind : int { success, topology_changed = 2, type_changed, parameters_changed = 5 };
  int kind = success;
  Handle node = nullptr, from_node = nullptr;
};

struct Instantiation {
  Uint64 flags = 0;
  Handle stream = nullptr, error_node = nullptr;
  int result = 0;
};

enum class FunctionAttribute : int {
  max_threads,
  shared_bytes,
  constant_bytes,
  local_bytes,
  registers,
  ptx_version,
  binary_version,
  cache_mode,
  max_dynamic_shared,
  carveout,
  needs_cluster,
  cluster_width,
  cluster_height,
  cluster_depth,
  allows_large_clusters,
  cluster_policy
};

enum class PointerAttribute : int {
  context = 1,
  memory_type,
  device_pointer,
  host_pointer,
  sync_operations = 6,
  buffer_id,
  is_managed,
  device,
  is_ipc_capable,
  range_start,
  range_size,
  is_mapped,
  access = 16,
  pool
};

}  // namespace warpsim::cuda
// NOLINTEND(performance-enum-size)
