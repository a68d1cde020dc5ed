// Each work-item walks along its own row.
//! buffer in f32 16384*128 uniform
//! buffer best u32 16384 zero out
//! launch argmax 16384 128 in best i32:128
__kernel void argmax(__global const float* in, __global uint* best, int n) {
  int row = get_global_id(0), at = 0;
  float most = in[row * n];
  for (int i = 1; i < n; ++i)
    if (in[row * n + i] > most) most = in[row * n + i], at = i;
  best[row] = at;
}
