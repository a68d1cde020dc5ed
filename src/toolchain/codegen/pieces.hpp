// How the lanes of a patterned access lie in memory, a piece at a time. A piece is some neighbouring lanes.
#pragma once

#include <llvm/ADT/Sequence.h>

#include "codegen/location.hpp"

namespace warpsim::codegen {

class Pieces {
 protected:
  /// Each lane accesses `size` bytes, in units of up to a word.
  Pieces(const Pattern& pattern, u32 size) : pattern_(pattern), size_(size), unit_(std::min(size, 4U)) {}

  i64 part(unsigned lane) const { return static_cast<i32>(pattern_[lane]); }
  std::pair<i64, i64> bounds(unsigned first, unsigned count) const {
    Pattern piece;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) piece[lane] = pattern_[first + lane % count];
    return bounds_of(piece);
  }
  /// How many units a load needs that covers a piece.
  unsigned span(unsigned first, unsigned count) const {
    const auto [least, most] = bounds(first, count);
    return std::bit_ceil(static_cast<u32>(most - least + size_) / unit_);
  }

  bool all_pieces(unsigned count, bool (Pieces::*test)(unsigned, unsigned) const) const {
    for (unsigned first = 0; first < kWarpSize; first += count) {
      if (!(this->*test)(first, count)) return false;
    }
    return true;
  }
  bool is_dense(unsigned first, unsigned count) const {
    const auto [least, most] = bounds_of(pattern_);
    return llvm::all_of(pattern_, [&](u32 each) { return each % unit_ == 0; }) &&
           span(first, count) <= 4 * count && span(first, count) * unit_ <= most - least + size_;
  }
  bool is_consecutive(unsigned first, unsigned count) const {
    return llvm::all_of(llvm::seq(count),
                        [&](unsigned i) { return part(first + i) == part(first) + i * size_; });
  }

  const Pattern& pattern_;
  u32 size_, unit_;
};

}  // namespace warpsim::codegen
