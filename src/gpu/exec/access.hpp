// The addresses of a warp's memory operation.
#pragma once

#include "exec/qualifiers.hpp"
#include "exec/tiling.hpp"

namespace warpsim::exec {

enum class Pattern : std::uint8_t {
  uniform,     ///< All lanes have the same address.
  contiguous,  ///< Each lane's address is one element after the previous lane's.
  scattered,
};

struct Access {
  Row low, high;  ///< Only global and constant addresses have a high word.
  Mask lanes = 0;
  Space space = Space::global;
  std::uint8_t size = 0;
  Pattern pattern = Pattern::scattered;  ///< Of `lanes`.
  bool writes = false;
  std::uint8_t filter_turns = 0;  ///< Of a read of an image: see ops/filter_load.hpp.
  Tiling tiling;                  ///< Of the image that was last read or written.

  Address address(unsigned lane) const { return join_words(low[lane], high[lane]); }
  void set_address(unsigned lane, Address to) {
    low[lane] = to;
    high[lane] = to >> 32;
  }
};

}  // namespace warpsim::exec
