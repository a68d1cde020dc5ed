// The nearest of 256 codes of 256 bits.
//! buffer codes u32 8*256 below:4000000000
//! buffer queries u32 8*32768 below:4294967295
//! buffer best u32 32768 zero out
//! launch nearest 32768 64 codes queries best i32:256
__kernel void nearest(__global const uint* codes, __global const uint* queries, __global uint* best, int n) {
  uint q[8], least = ~0u;
  for (int k = 0; k < 8; ++k) q[k] = queries[8 * get_global_id(0) + k];
  for (int i = 0; i < n; ++i) {
    uint d = 0;
    for (int k = 0; k < 8; ++k) d += popcount(q[k] ^ codes[8 * i + k]);
    least = min(least, d << 16 | i);
  }
  best[get_global_id(0)] = least;
}
