// CUDA's texture and surface objects. An object's handle is the device address of one of these.
#pragma once

#include <algorithm>
#include <optional>

#include "image/image.hpp"

namespace warpsim::image {

/// Plain bytes, which a kernel could overwrite, so its readers trust none of them.
struct Texture {
  enum class Channel : std::uint8_t { unsigned_integer, signed_integer, real };
  /// In the order of CUDA's address modes.
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };
  static constexpr unsigned kMostLevels = 17;

  /// Slices are those of a volume, or the layers of an array, or six faces for each layer of a cubemap.
  struct Level {
    Address address = 0;
    std::uint64_t row_pitch = 0, slice_pitch = 0;
  };

  /// Of level 0; each later one has half, and at least 1. Axes that it lacks have 1.
  std::array<std::uint32_t, 3> size{1, 1, 1};
  std::uint32_t layers = 1;  ///< A cubemap's faces count as one.
  std::uint32_t level_count = 1;
  std::array<Level, kMostLevels> levels{};

  Channel channel = Channel::real;
  std::uint8_t channel_bytes = 4;  ///< 1, 2 or 4. A real of 2 is a half.
  std::uint8_t channels = 1;       ///< 1 to 4.
  std::uint8_t is_cubemap = 0;
  std::uint8_t is_buffer = 0;  ///< Linear memory, which reads as zero beyond its ends.
  std::uint8_t is_tiled = 0;   ///< It is timed as if its texels lay in tiles.

  // A surface needs none of the rest.
  std::array<Edge, 3> edges{Edge::clamp, Edge::clamp, Edge::clamp};
  std::uint8_t normalizes_coordinates = 0;
  std::uint8_t normalizes_texels = 0;  ///< Integers of 8 or 16 bits are read as floats from 0 or -1 to 1.
  std::uint8_t is_srgb = 0;
  std::uint8_t filters_texels = 0, filters_levels = 0;  ///< Linearly.
  float level_bias = 0, least_level = 0, greatest_level = 0;
  Color border{};

  std::uint32_t texel_bytes() const { return std::uint32_t{channel_bytes} * channels; }
  /// Whether its fields make sense, and no level is larger than any memory.
  bool is_valid() const;
  std::uint32_t extent(unsigned level, unsigned axis) const { return std::max(size[axis] >> level, 1U); }
  /// From a level's address to the end of its last texel, if it is read as a cubemap or as none.
  std::uint64_t level_bytes(unsigned level, bool has_faces) const;
};

/// One lane's read of a texture.
struct Lookup {
  unsigned axes = 2;  ///< A cubemap has 2, though it takes a direction.
  bool is_cubemap = false;
  std::optional<unsigned> gathered;  ///< The channel, of which the four texels around the place are wanted.
  std::array<float, 3> at{};
  std::optional<std::array<std::int32_t, 3>> texel;  ///< If it was given instead.
  std::uint32_t layer = 0;
};

/// The levels that a level of detail reads, and the second's share.
struct LevelMix {
  unsigned first = 0;
  float weight = 0;
};
LevelMix levels_for(const Texture& texture, float detail);

/// Reads a level, whose bytes are `data`, as CUDA's programming guide says.
Color sample(const Texture& texture, unsigned level, const std::byte* data, const Lookup& lookup,
             Footprint& touched);

}  // namespace warpsim::image
