// The wave equation to eighth order, from a tile with a halo.
//! buffer now f32 1544*1032 uniform
//! buffer before f32 1544*1032 uniform
//! buffer next f32 1544*1032 zero out
//! launch wave 1536,1024 32,8 now before next i32:1544
__constant float kWeights[5] = {-5.694f, 1.6f, -0.2f, 0.0254f, -0.0018f};
__kernel void wave(__global const float* now, __global const float* before, __global float* next, int w) {
  __local float tile[16][40];
  int x = get_local_id(0), y = get_local_id(1), x0 = get_group_id(0) * 32, y0 = get_group_id(1) * 8;
  for (int j = y; j < 16; j += 8)
    for (int i = x; i < 40; i += 32) tile[j][i] = now[(y0 + j) * w + x0 + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  x += 4, y += 4;
  float sum = kWeights[0] * tile[y][x];
  for (int r = 1; r <= 4; ++r) sum += kWeights[r] * (tile[y][x - r] + tile[y][x + r] + tile[y - r][x] + tile[y + r][x]);
  int at = (y0 + y) * w + x0 + x;
  next[at] = 2 * tile[y][x] - before[at] + 0.1f * sum;
}
