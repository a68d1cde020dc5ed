// Counts common neighbours by merging sorted lists.
//! buffer starts u32 16385 ramp:32
//! buffer lists u32 16384*17 ramp:3
//! buffer pairs u32 2*131072 below:16384
//! buffer common u32 131072 zero out
//! launch count 131072 128 starts lists pairs common
__kernel void count(__global const uint* starts, __global const uint* lists, __global const uint2* pairs,
                    __global uint* common) {
  uint2 p = pairs[get_global_id(0)];
  uint i = starts[p.x], j = starts[p.y], end_i = starts[p.x + 1], end_j = starts[p.y + 1], n = 0;
  uint first_i = lists[i], first_j = lists[j];
  while (i < end_i && j < end_j) {
    uint a = lists[i] - first_i, b = lists[j] - first_j;
    if (a < b) ++i;
    else if (b < a) ++j;
    else ++n, ++i, ++j;
  }
  common[get_global_id(0)] = n;
}
