// Odd-even transposition of 128 keys in local memory.
//! buffer in u32 128*1024 below:1000000
//! buffer out u32 128*1024 zero out
//! launch sort 64*1024 64 in out
__kernel void sort(__global const uint* in, __global uint* out) {
  __local uint s[128];
  int t = get_local_id(0), base = get_group_id(0) * 128;
  s[t] = in[base + t], s[t + 64] = in[base + t + 64];
  for (int round = 0; round < 128; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = 2 * t + (round & 1);
    if (i < 127 && s[i] > s[i + 1]) {
      uint larger = s[i];
      s[i] = s[i + 1], s[i + 1] = larger;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + t] = s[t], out[base + t + 64] = s[t + 64];
}
