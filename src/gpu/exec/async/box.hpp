// The part of a tensor that one copy moves, as rows of neighbouring bytes.
#pragma once

#include <span>
#include <vector>

#include "exec/tensor_map.hpp"

namespace warpsim::exec {

struct Box {
  /// In each row, only the bytes from `first` up to `end` are within the tensor.
  u32 row_bytes = 0, first = 0, end = 0;
  /// The global address of each row's byte `first`, if the row is within the tensor.
  std::vector<std::optional<Address>> rows;
  u32 pitch = 0;    ///< From row to row in shared memory,
  u32 swizzle = 0;  ///< where these bits of an address are flipped by those three places above them.

  u32 bytes() const { return row_bytes * rows.size(); }
};

/// `place` is the coordinates, and then the offsets of im2col if it has them. The map must be valid. Gives
/// nothing if it has more than `most_bytes`.
std::optional<Box> box_of(const TensorMap& map, std::span<const i32> place, u32 most_bytes);

}  // namespace warpsim::exec
