// Each work-item keeps its eight largest in a private array.
//! buffer in u32 64*32768 below:1000000
//! buffer out u32 8*32768 zero out
//! launch top 32768 128 in out i32:64
__kernel void top(__global const uint* in, __global uint* out, int n) {
  uint best[8] = {0};
  for (int i = 0; i < n; ++i) {
    uint v = in[i * get_global_size(0) + get_global_id(0)];
    if (v <= best[7]) continue;
    int k = 7;
    for (; k > 0 && best[k - 1] < v; --k) best[k] = best[k - 1];
    best[k] = v;
  }
  for (int k = 0; k < 8; ++k) out[k * get_global_size(0) + get_global_id(0)] = best[k];
}
