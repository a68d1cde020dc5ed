// A network's layers: tiled products of several depths, each followed by a normalisation of its rows.
//! buffer x f32 2048*1024 uniform out
//! buffer w f32 1024*1024 uniform
//! buffer y f32 2048*1024 zero
//! repeat 8
//! launch product 256,512 16,16 x w y step
//! launch normalise 2048*128 128 y x
__kernel void product(__global const float* x, __global const float4* w, __global float4* y, int step) {
  __local float a[64][17];
  __local float4 b[16][16];
  int i = get_local_id(0), j = get_local_id(1), row = get_group_id(1) * 64 + j;
  float4 sum[4] = {0};
  for (int base = 0; base < 128 << step % 4; base += 16) {
    for (int r = 0; r < 4; ++r) a[j + 16 * r][i] = x[(row + 16 * r) * 1024 + base + i];
    b[j][i] = w[(base + j) * 256 + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      for (int r = 0; r < 4; ++r) sum[r] += a[j + 16 * r][k] * b[k][i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int r = 0; r < 4; ++r) y[(row + 16 * r) * 256 + get_global_id(0)] = sum[r];
}

__kernel void normalise(__global const float* y, __global float* x) {
  __local float sums[128];
  int t = get_local_id(0), first = get_group_id(0) * 1024;
  sums[t] = 0;
  for (int k = t; k < 1024; k += 128) sums[t] += y[first + k] * y[first + k];
  for (int span = 64; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < span) sums[t] += sums[t + span];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = t; k < 1024; k += 128) x[first + k] = y[first + k] * rsqrt(sums[0] / 1024);
}
