// A wavelet transform of rows, halving in local memory.
//! buffer in f32 4096*512 uniform
//! buffer out f32 4096*512 zero out
//! launch haar 4096*256 256 in out
__kernel void haar(__global const float* in, __global float* out) {
  __local float s[512];
  int t = get_local_id(0), base = get_group_id(0) * 512;
  s[t] = in[base + t], s[t + 256] = in[base + t + 256];
  for (int n = 256; n > 0; n /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    float a = 0, b = 0;
    if (t < n) a = s[2 * t], b = s[2 * t + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < n) s[t] = (a + b) * M_SQRT1_2_F, out[base + n + t] = (a - b) * M_SQRT1_2_F;
  }
  if (t == 0) out[base] = s[0];
}
