// The types of CUDA's runtime API that differ from the driver's, under our own names.
#pragma once

#include "cuda/abi/types.hpp"

namespace warpsim::cuda {

/// NOLINTNEXTLINE(performance-enum-size)
enum class Direction : int { host_to_host, to_device, to_host, device_to_device, inferred };

struct Channels {
  enum Kind : int { signed_integer, unsigned_integer, real };  // NOLINT(performance-enum-size)
  std::array<int, 4> bits{};
  int kind = signed_integer;
};

/// A place or an extent. Its `x` is in elements if an array is involved, and otherwise in bytes.
struct Extent {
  Size x = 0, y = 0, z = 0;
};

struct PitchedPointer {
  Pointer address = 0;
  Size pitch = 0, width = 0, height = 0;
};

struct RuntimeCopyEnd {
  Handle array = nullptr;
  Extent place;
  PitchedPointer memory;
};

struct RuntimeCopy {
  RuntimeCopyEnd from, to;
  Extent extent;
  Direction direction = Direction::inferred;
};

struct PeerCopy {
  struct End {
    RuntimeCopyEnd end;
    int device;
  } from, to;
  Extent extent;
};

/// CUDA 13 adds room and flags after these.
struct RuntimeResource {
  int type = Resource::array;
  Pointer address = 0;  ///< Or a handle.
  Channels channels;
  Size width = 0, height = 0, pitch = 0;
};

struct RuntimeSampling {
  std::array<int, 3> addressing{};
  int is_linear = 0, normalizes_texels = 0, is_srgb = 0;
  std::array<float, 4> border{};
  int normalizes_coordinates = 0;
  unsigned anisotropy = 0;
  int blends_levels = 0;
  float level_bias = 0, min_level = 0, max_level = 0;
  int is_exact_trilinear = 0, is_seamless = 0;
};

struct RuntimeLaunchConfig {
  Triple grid, block;
  Size shared_bytes = 0;
  Handle stream = nullptr;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
};

/// Room for more follows these.
struct FunctionAttributes {
  std::array<Size, 3> bytes{};  ///< Shared, constant and local.
  std::array<int, 13> numbers{};
};

/// CUDA 13 adds room after these.
struct PointerAttributes {
  enum Type : int { unregistered, host, device, managed };  // NOLINT(performance-enum-size)
  int type = unregistered, ordinal = 0;
  Pointer on_device = 0, on_host = 0;
};

}  // namespace warpsim::cuda
