// Running sums down the columns of a matrix.
//! buffer in u32 256*8192 below:100
//! buffer out u32 256*8192 zero out
//! launch sums 8192 64 in out i32:256
__kernel void sums(__global const uint* in, __global uint* out, int rows) {
  int x = get_global_id(0), w = get_global_size(0);
  uint sum = 0;
  for (int y = 0; y < rows; ++y) out[y * w + x] = sum += in[y * w + x];
}
