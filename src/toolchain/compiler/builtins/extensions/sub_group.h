// What the sub-group builtins share. A sub-group is a warp, and a set of its lanes is a mask of 32 bits.
#pragma once

#include "half.h"

#define WARP 32
#define WHOLE_WARP UINT_MAX

HELPER uint lane(void) { return __nvvm_read_ptx_sreg_laneid(); }
HELPER uint lanes_below(void) { return __nvvm_read_ptx_sreg_lanemask_lt(); }
// For a count from 1 to 32.
HELPER uint first_lanes(uint count) { return WHOLE_WARP >> (WARP - count); }
// -1 if there is none.
HELPER int highest(uint lanes) { return WARP - 1 - __builtin_clzg(lanes, WARP); }
HELPER int lowest(uint lanes) { return highest(lanes & -lanes); }

// Waits for the warp, and gives the lanes that it has. For the builtins that all work-items must reach.
HELPER uint all_lanes(void) { return __nvvm_vote_ballot_sync(WHOLE_WARP, true); }

// The lanes that are here now. For the other builtins.
HELPER uint active_lanes(void) {
  uint lanes;
  __asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

// The value that another of the `lanes` has. `mode` is that of PTX's shfl, and `bound` its last lane in
// reach.
#define EXCHANGE(name, mode, bound)                                                                       \
  HELPER uint name(uint x, uint which, uint lanes) {                                                      \
    return __nvvm_shfl_sync_##mode##_i32(lanes, x, which, bound);                                         \
  }                                                                                                       \
  HELPER ulong name(ulong x, uint which, uint lanes) {                                                    \
    return (ulong)name((uint)(x >> 32), which, lanes) << 32 | name((uint)x, which, lanes);                \
  }                                                                                                       \
  HELPER int name(int x, uint which, uint lanes) { return name((uint)x, which, lanes); }                  \
  HELPER long name(long x, uint which, uint lanes) { return name((ulong)x, which, lanes); }               \
  HELPER half name(half x, uint which, uint lanes) {                                                      \
    return as_half((ushort)name(as_ushort(x), which, lanes));                                             \
  }                                                                                                       \
  HELPER float name(float x, uint which, uint lanes) { return as_float(name(as_uint(x), which, lanes)); } \
  HELPER double name(double x, uint which, uint lanes) { return as_double(name(as_ulong(x), which, lanes)); }
EXCHANGE(from_lane, idx, WARP - 1)
EXCHANGE(from_below, up, 0)
EXCHANGE(from_above, down, WARP - 1)
EXCHANGE(from_across, bfly, WARP - 1)
