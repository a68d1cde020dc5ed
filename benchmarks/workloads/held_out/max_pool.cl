// The largest of each 3 by 3 window, at a stride of two.
//! buffer in f32 257*257*64 uniform
//! buffer out f32 128*128*64 zero out
//! launch pool 128,128,64 32,4,1 in out i32:257
__kernel void pool(__global const float* in, __global float* out, int w) {
  int x = get_global_id(0), y = get_global_id(1), c = get_global_id(2);
  float best = -INFINITY;
  for (int j = 0; j < 3; ++j)
    for (int i = 0; i < 3; ++i) best = fmax(best, in[(c * w + 2 * y + j) * w + 2 * x + i]);
  out[(c * 128 + y) * 128 + x] = best;
}
