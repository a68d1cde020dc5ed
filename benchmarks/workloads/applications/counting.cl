// Histograms of ever narrower keys: counted in local memory, and merged at each work-group's end.
//! buffer keys u32 8388608 below:4000000000
//! buffer bins u32 2048 zero out
//! repeat 44
//! launch count 528*256 256 keys bins i32:8388608 step
__kernel void count(__global const uint* keys, __global uint* bins, int n, int step) {
  __local uint own[2048];
  for (int i = get_local_id(0); i < 2048; i += 256) own[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&own[keys[i] >> (21 + step / 4)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < 2048; i += 256)
    if (own[i] != 0) atomic_add(&bins[i], own[i]);
}
