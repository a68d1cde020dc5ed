// An NVIDIA GPU keeps an image in tiles of 64 bytes by 8 rows. Ours lie in rows, so only the timing model
// sees where their texels would be.
#pragma once

#include "support/units.hpp"

namespace warpsim::exec {

struct Tiling {
  Address start = 0;
  std::uint64_t row_pitch = 0;  ///< 0 for an image that the GPU too would keep in rows.

  /// A sector is 16 bytes by 2 rows, and a line 32 bytes by 4.
  constexpr Address operator()(Address address) const {
    const std::uint64_t y = (address - start) / row_pitch, x = (address - start) % row_pitch;
    const std::uint64_t in_tile = (x & 32) * 8 + (y & 6) * 32 + (x & 16) * 2 + (y & 1) * 16 + (x & 15);
    return start + y / 8 * 8 * round_up<std::uint64_t>(row_pitch, 64) + x / 64 * 512 + in_tile;
  }
};

}  // namespace warpsim::exec
