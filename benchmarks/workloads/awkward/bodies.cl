// One launch of long groups, in a wave and a third.
//! buffer x f32 43520 uniform
//! buffer pull f32 43520 zero out
//! launch attract 43520 256 x pull i32:4096
__kernel void attract(__global const float* x, __global float* pull, int n) {
  __local float tile[256];
  float mine = x[get_global_id(0)], sum = 0;
  for (int start = 0; start < n; start += 256) {
    tile[get_local_id(0)] = x[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 256; ++j) {
      float d = tile[j] - mine;
      sum += d * native_rsqrt(d * d + 0.01f);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  pull[get_global_id(0)] = sum;
}
