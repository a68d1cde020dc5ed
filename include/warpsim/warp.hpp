// What schedulers and observers are told of a warp.
#pragma once

#include <cstdint>

#include "warpsim/time.hpp"

namespace warpsim::timing {

enum class InstructionClass : std::uint8_t {
  integer,  ///< Also logic, moves, comparisons and selection.
  fp32,
  fp64,
  special,  ///< Transcendentals, bit counts and conversions.
  uniform,  ///< Done once for the warp.
  load,
  store,
  atomic,
  exchange,  ///< Between the lanes, through the load-store unit.
  control,
  tensor,  ///< Products of matrices.
};

struct WarpInfo {
  unsigned core = 0;
  /// Below `core.max_warps`. No other warp of the core has it while this one is there, so it can index a
  /// table.
  unsigned slot = 0;
  unsigned subcore = 0;
  std::uint64_t launch = 0;  ///< Counts the timed launches of the device, from 0.
  std::uint64_t group = 0;   ///< Its work-group's number in the launch, with x varying fastest,
  unsigned index = 0;        ///< and its own in the work-group.
  Cycle since = 0;           ///< When it came to the core.

  // Of the instruction that it issues next, or is issuing:
  std::uint32_t pc = 0;  ///< Its number. No two kernels share one.
  InstructionClass instruction = InstructionClass::integer;
  bool is_global_access = false;  ///< It loads, stores or updates memory through L1.
  std::uint32_t lanes = 0;        ///< A bit for each that is active.
};

}  // namespace warpsim::timing
