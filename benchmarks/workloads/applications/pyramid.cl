// Pyramids of an image: each level has a quarter of the work of the one before, in launches of one size.
//! buffer levels f32 2*4096*4096 uniform out
//! repeat 48
//! launch halve 1024,256 32,8 levels step
__kernel void halve(__global float* levels, int step) {
  int width = 4096 >> step % 6;
  __global float *in = levels + 2 * (4096 * 4096 - width * width), *out = in + width * width * 3 / 2;
  for (int y = get_global_id(1); y < width / 2; y += get_global_size(1))
    for (int x = get_global_id(0); x < width / 2; x += get_global_size(0)) {
      float sum = 0;
      for (int i = 0; i < 9; ++i) sum += in[max(2 * y + i / 3 - 1, 0) * width + max(2 * x + i % 3 - 1, 0)];
      out[y * width / 2 + x] = sum / 9;
    }
}
