// What the load-store unit needs to know of an instruction, besides its addresses.
#pragma once

#include <cstdint>

namespace warpsim::timing {

struct MemoryUse {
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,
    exchange,  ///< Takes the same path but no addresses, as a shuffle does.
  };
  Kind kind = Kind::load;
  bool has_result = false;
  bool is_volatile = false;
  bool is_combined =
      false;  ///< An atomic that the compiler does once for a warp, when all lanes have one address.
  bool counts_lanes = false;  ///< An atomic that adds one, for which local memory merges equal addresses.
  bool adds_floats = false;
  bool takes_halves = false;   ///< An atomic that L2 does half a sector at a time.
  bool is_narrow = false;      ///< A store of less than a word.
  bool follows_store = false;  ///< A store that is among the next few instructions after another.
  bool is_global = false;      ///< It may go through L1.
  bool is_image = false;
  bool is_copy = false;     ///< An asynchronous copy. If it is volatile, it passes L1 by.
  std::uint8_t blocks = 0;  ///< Of a matrix, in which each eight lanes have their own passes.
};

}  // namespace warpsim::timing
