// Thomas's algorithm, a system to a work-item, with few warps.
//! buffer a f32 8192*64 uniform
//! buffer d f32 8192*64 uniform
//! buffer c f32 8192*64 zero
//! buffer x f32 8192*64 zero out
//! launch solve 8192 64 a d c x i32:64
__kernel void solve(__global const float* a, __global const float* d, __global float* c, __global float* x, int n) {
  int i = get_global_id(0), m = get_global_size(0);
  float cp = 0, dp = 0;
  for (int k = 0; k < n; ++k) {
    float low = a[k * m + i], scale = 1 / (4 - low * cp);
    c[k * m + i] = cp = low * scale;
    x[k * m + i] = dp = (d[k * m + i] - low * dp) * scale;
  }
  for (int k = n - 2; k >= 0; --k) x[k * m + i] = dp = x[k * m + i] - c[k * m + i] * dp;
}
