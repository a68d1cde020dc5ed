#include "exec/async/box.hpp"

#include <algorithm>

namespace warpsim::exec {
namespace {

using Coordinates = std::array<i64, TensorMap::kMaxRank>;

/// Each dimension from the second on is walked from `start`, and goes back to `restart` on reaching `end`.
struct Walk {
  Coordinates start{}, restart{}, end{}, step{}, offset{};
  u64 rows = 1;
};

Walk tiled_walk(const TensorMap& map, std::span<const i32> place) {
  Walk walk;
  for (u32 d = 1; d < map.rank(); ++d) {
    // An interleaved tensor's last dimension but one counts its groups of channels, of which a box has one.
    const bool is_single = map.interleave != TensorMap::Interleave::none && d + 2 == map.rank();
    const u32 side = is_single ? 1 : map.box[d];
    walk.start[d] = walk.restart[d] = place[d];
    walk.end[d] = i64{place[d]} + side;
    walk.step[d] = map.steps[d];
    walk.rows *= divide_up<u32>(side, map.steps[d]);
  }
  return walk;
}

/// Through the pixels of each image's bounding box, and on to the next image.
Walk im2col_walk(const TensorMap& map, std::span<const i32> place) {
  Walk walk{.rows = map.box[1]};
  for (u32 d = 1; d < map.rank(); ++d) {
    const bool counts_images = d + 1 == map.rank();
    walk.start[d] = place[d];
    walk.step[d] = counts_images ? 1 : map.steps[d];
    walk.end[d] = counts_images ? INT64_MAX : i64{map.sizes[d]} + map.upper_corner[d - 1];
    if (counts_images) break;
    walk.restart[d] = map.lower_corner[d - 1];
    if (place.size() > map.rank()) walk.offset[d] = place[map.rank() + d - 1] & UINT16_MAX;
  }
  return walk;
}

}  // namespace

std::optional<Box> box_of(const TensorMap& map, std::span<const i32> place, u32 most_bytes) {
  const auto interleave = static_cast<u32>(map.interleave);
  const i64 unit = interleave != 0 ? 8 << interleave : map.element_bytes();
  const auto bytes_before = [&](i64 coordinate) -> u32 {
    return std::clamp<i64>(coordinate - place[0], 0, map.box[0]) * unit;
  };
  const u32 span = 16U << static_cast<u32>(map.swizzle);
  Box box{.row_bytes = static_cast<u32>(map.box[0] * unit),
          .first = bytes_before(0),
          .end = bytes_before(map.sizes[0])};
  box.pitch = interleave != 0 ? box.row_bytes : std::max(box.row_bytes, span);
  box.swizzle = span - 16;

  const Walk walk = map.is_im2col != 0 ? im2col_walk(map, place) : tiled_walk(map, place);
  if (walk.rows * box.row_bytes > most_bytes) return std::nullopt;
  box.rows.reserve(walk.rows);
  for (Coordinates at = walk.start; box.rows.size() < walk.rows;) {
    Address address = map.address + place[0] * unit + box.first;
    bool is_inside = box.first < box.end;
    for (u32 d = 1; d < map.rank(); ++d) {
      const u64 coordinate = at[d] + walk.offset[d];
      is_inside &= coordinate < map.sizes[d];
      address += coordinate * map.strides[d - 1];
    }
    box.rows.push_back(is_inside ? std::optional(address) : std::nullopt);
    for (u32 d = 1; d < map.rank(); ++d) {
      at[d] += walk.step[d];
      if (at[d] < walk.end[d]) break;
      at[d] = walk.restart[d];
    }
  }
  return box;
}

}  // namespace warpsim::exec
