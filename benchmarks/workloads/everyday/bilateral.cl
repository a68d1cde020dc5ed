// A 5 by 5 filter whose weights follow from the values.
//! buffer in f32 772*516 uniform
//! buffer out f32 768*512 zero out
//! launch smooth 768,512 16,8 in out i32:772 i32:2
__kernel void smooth(__global const float* in, __global float* out, int w, int r) {
  int x = get_global_id(0) + r, y = get_global_id(1) + r;
  float centre = in[y * w + x], sum = 0, all = 0;
  for (int j = -r; j <= r; ++j)
    for (int i = -r; i <= r; ++i) {
      float v = in[(y + j) * w + x + i], weight = exp(-0.1f * (i * i + j * j) - 8 * (v - centre) * (v - centre));
      sum += weight * v, all += weight;
    }
  out[(y - r) * 768 + x - r] = sum / all;
}
