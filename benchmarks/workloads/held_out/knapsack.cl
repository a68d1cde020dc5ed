// A table of dynamic programming in local memory, a problem to a group.
//! buffer weights u32 264*96 below:60
//! buffer values u32 264*96 below:100
//! buffer best u32 264 zero out
//! launch fill 264*512 512 weights values best i32:96
__kernel void fill(__global const uint* weights, __global const uint* values, __global uint* best, int items) {
  __local uint table[512];
  uint t = get_local_id(0), own = 0;
  for (int i = 0; i < items; ++i) {
    table[t] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint weight = weights[get_group_id(0) * items + i];
    if (t >= weight) own = max(own, table[t - weight] + values[get_group_id(0) * items + i]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 511) best[get_group_id(0)] = own;
}
