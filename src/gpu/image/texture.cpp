#include "image/texture.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace warpsim::image {
namespace {

using Edge = Texture::Edge;
using Place = std::array<std::int64_t, 3>;

constexpr unsigned kFaces = 6;
/// A filter's weights have 8 bits.
constexpr float kWeightSteps = 256;

float from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

bool gives_floats(const Texture& texture) {
  return texture.channel == Texture::Channel::real ||
         (texture.normalizes_texels != 0 && texture.channel_bytes < 4);
}

Color decode(const Texture& texture, const std::byte* texel) {
  Color color{};
  if (texture.channel_bytes == 4) {
    for (std::size_t i = 0; i < texture.channels; ++i) std::memcpy(&color[i], texel + 4 * i, 4);
    return color;
  }
  const bool is_signed = texture.channel == Texture::Channel::signed_integer;
  const unsigned spare = 32 - 8 * texture.channel_bytes;
  for (std::size_t i = 0; i < texture.channels; ++i) {
    std::memcpy(&color[i], texel + i * texture.channel_bytes, texture.channel_bytes);
    if (is_signed) color[i] = static_cast<std::int32_t>(color[i] << spare) >> spare;
    if (!gives_floats(texture)) continue;
    float value =
        texture.channel == Texture::Channel::real
            ? cl_half_to_float(color[i])
            : std::max(static_cast<float>(static_cast<std::int32_t>(color[i])) / (~0U >> (spare + is_signed)),
                       -1.0F);
    if (texture.is_srgb != 0 && i < 3) value = from_srgb(value);
    color[i] = std::bit_cast<std::uint32_t>(value);
  }
  return color;
}

/// Turns a direction into a face, and normalised coordinates on it.
unsigned project(std::array<float, 3>& at) {
  const auto [x, y, z] = at;
  const unsigned axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                        : std::abs(y) >= std::abs(x)                      ? 1
                                                                          : 0;
  const unsigned face = 2 * axis + (at[axis] < 0 ? 1 : 0);
  const std::array<float, kFaces> across{-z, z, x, x, x, -x}, down{-y, -y, z, -z, -y, -y};
  const float major = std::abs(at[axis]);
  at = {(across[face] / major + 1) / 2, (down[face] / major + 1) / 2, 0};
  return face;
}

class LevelReader {
 public:
  LevelReader(const Texture& texture, unsigned level, const std::byte* data, const Lookup& lookup,
              std::uint64_t slice, Footprint& touched)
      : texture_(texture),
        data_(data),
        axes_(lookup.axes),
        touched_(touched),
        pitch_{texture.texel_bytes(), texture.levels[level].row_pitch, texture.levels[level].slice_pitch},
        origin_(slice * pitch_[2]) {
    for (unsigned axis = 0; axis < axes_; ++axis) {
      extent[axis] = texture.extent(level, axis);
      const Edge edge = texture.edges[axis];
      const bool may_repeat = texture.normalizes_coordinates != 0 && !lookup.texel;
      edges_[axis] = lookup.is_cubemap || (edge != Edge::border && !may_repeat) ? Edge::clamp : edge;
    }
  }

  Color fetch(const Place& place) const {
    std::uint64_t offset = origin_;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      std::int64_t index = place[axis];
      if (const std::int64_t size = extent[axis]; index < 0 || index >= size) {
        if (texture_.is_buffer != 0) return {};
        if (edges_[axis] == Edge::border) return texture_.border;
        const std::int64_t period = edges_[axis] == Edge::mirror ? 2 * size : size;
        index = edges_[axis] == Edge::clamp ? std::clamp<std::int64_t>(index, 0, size - 1)
                                            : (index % period + period) % period;
        if (index >= size) index = period - 1 - index;
      }
      offset += index * pitch_[axis];
    }
    touched_.offsets[touched_.count++] = offset;
    return decode(texture_, data_ + offset);
  }

  Place extent{1, 1, 1};

 private:
  const Texture& texture_;
  const std::byte* data_;
  unsigned axes_;
  Footprint& touched_;
  Dim3 pitch_;
  std::uint64_t origin_;
  std::array<Edge, 3> edges_{};
};

Color filter(const LevelReader& reader, unsigned axes, const Place& first,
             const std::array<float, 3>& weights) {
  std::array<float, 4> sum{};
  for (unsigned corner = 0; corner < 1U << axes; ++corner) {
    Place place = first;
    float weight = 1;
    for (unsigned axis = 0; axis < axes; ++axis) {
      const bool is_second = (corner >> axis & 1) != 0;
      place[axis] += is_second;
      weight *= is_second ? weights[axis] : 1 - weights[axis];
    }
    const Color color = reader.fetch(place);
    for (std::size_t i = 0; i < sum.size() && weight != 0; ++i)
      sum[i] += weight * std::bit_cast<float>(color[i]);
  }
  return std::bit_cast<Color>(sum);
}

}  // namespace

bool Texture::is_valid() const {
  constexpr std::uint32_t kMostSlices = 1 << 16;
  const auto has_sane_pitches = [](const Level& level) {
    return level.row_pitch >> 31 == 0 && level.slice_pitch >> 40 == 0;
  };
  return channels - 1U < 4 && (channel_bytes == 1 || channel_bytes == 2 || channel_bytes == 4) &&
         level_count - 1 < kMostLevels && layers - 1 < kMostSlices && size[2] <= kMostSlices &&
         std::all_of(levels.begin(), levels.begin() + level_count, has_sane_pitches);
}

std::uint64_t Texture::level_bytes(unsigned level, bool has_faces) const {
  const std::uint64_t slices = extent(level, 2) - 1 + layers * (has_faces ? kFaces : 1);
  return (slices - 1) * levels[level].slice_pitch + (extent(level, 1) - 1) * levels[level].row_pitch +
         std::uint64_t{extent(level, 0)} * texel_bytes();
}

LevelMix levels_for(const Texture& texture, float detail) {
  if (texture.level_count == 1) return {};
  detail = std::fmin(std::fmax(detail + texture.level_bias, texture.least_level), texture.greatest_level);
  detail = std::fmin(std::fmax(detail, 0.0F), texture.level_count - 1.0F);
  if (texture.filters_levels == 0 || !gives_floats(texture))
    return {static_cast<unsigned>(std::lround(detail))};
  const float first = std::floor(detail);
  return {static_cast<unsigned>(first), std::floor((detail - first) * kWeightSteps) / kWeightSteps};
}

Color sample(const Texture& texture, unsigned level, const std::byte* data, const Lookup& lookup,
             Footprint& touched) {
  touched.count = 0;
  std::array<float, 3> at = lookup.at;
  std::uint64_t slice = std::min(lookup.layer, texture.layers - 1);
  if (lookup.is_cubemap) slice = slice * kFaces + project(at);
  const LevelReader reader(texture, level, data, lookup, slice, touched);
  if (lookup.texel) return reader.fetch({(*lookup.texel)[0], (*lookup.texel)[1], (*lookup.texel)[2]});

  const bool is_filtered = lookup.gathered || (texture.filters_texels != 0 && gives_floats(texture));
  Place first{};
  std::array<float, 3> weights{};
  for (unsigned axis = 0; axis < lookup.axes; ++axis) {
    constexpr double kFar = 0x1p40;
    double place = std::isnan(at[axis]) ? 0 : at[axis];
    if (texture.normalizes_coordinates != 0 || lookup.is_cubemap) place *= reader.extent[axis];
    place = std::clamp(place, -kFar, kFar);
    const auto steps = static_cast<std::int64_t>(
        std::floor(is_filtered ? (place - 0.5) * kWeightSteps + 0.5 : place * kWeightSteps));
    first[axis] = steps >> 8;
    weights[axis] = (steps & 0xff) / kWeightSteps;
  }
  if (!lookup.gathered)
    return is_filtered ? filter(reader, lookup.axes, first, weights) : reader.fetch(first);
  const auto corner = [&](int x, int y) {
    return reader.fetch({first[0] + x, first[1] + y, 0})[*lookup.gathered];
  };
  return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
}

}  // namespace warpsim::image
