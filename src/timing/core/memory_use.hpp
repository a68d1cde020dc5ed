// What the load-store unit needs to know of an instruction, besides its addresses.
#pragma once

#include <cstdint>

namespace warpsim::timing {

struct MemoryUse {
  enum class Kind : std::uint8_t {
    load,
    store,
    atomic,
    image_load,
    exchange,  ///< Takes the same path but no addresses: a shuffle, or an access by no lane.
  };
  Kind kind = Kind::load;
  bool has_result = false;
  bool is_volatile = false;
  bool merges_in_local =
      false;  ///< An atomic whose lanes with the same address count as one, in local memory,
  bool merges_in_global = false;  ///< or in global.
};

}  // namespace warpsim::timing
