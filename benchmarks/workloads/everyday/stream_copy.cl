// A copy of 96 MiB, by a loop over the grid.
//! buffer in u32 24*1024*1024 below:1000
//! buffer out u32 24*1024*1024 zero out
//! launch copy 1056*256 256 in out i32:6*1024*1024
__kernel void copy(__global const uint4* in, __global uint4* out, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = in[i];
}
