// Rotates each run of blocks by a hash, so that every stride uses all the places.
#pragma once

#include "timing/policies/mapping.hpp"

namespace warpsim::timing {

class HashedMapping : public Mapping {
 public:
  unsigned choose(std::uint32_t block, Divisor count) const override {
    return hashed_remainder(block, count);
  }
};

}  // namespace warpsim::timing
