// Each group normalises a row, with two sums in local memory.
//! buffer x f32 2048*1024 uniform
//! buffer y f32 2048*1024 zero out
//! launch norm 2048*128 128 x y i32:1024
float total(float v, __local float* s) {
  int t = get_local_id(0);
  s[t] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 64; k > 0; k >>= 1) {
    if (t < k) s[t] += s[t + k];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  v = s[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return v;
}
__kernel void norm(__global const float* x, __global float* y, int n) {
  __local float s[128];
  x += get_group_id(0) * n;
  y += get_group_id(0) * n;
  float sum = 0, squares = 0;
  for (int i = get_local_id(0); i < n; i += 128) sum += x[i];
  float mean = total(sum, s) / n;
  for (int i = get_local_id(0); i < n; i += 128) squares += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrt(total(squares, s) / n + 1e-5f);
  for (int i = get_local_id(0); i < n; i += 128) y[i] = (x[i] - mean) * scale;
}
