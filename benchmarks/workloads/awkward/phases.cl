// Long groups that first only compute, and then only move memory.
//! buffer a f32 8388608 uniform out
//! launch both 131072 256 a
__kernel void both(__global float* a) {
  uint i = get_global_id(0);
  float x = i;
  for (int j = 0; j < 2000; ++j) x = x * 0.999f + 0.001f;
  for (int j = 0; j < 64; ++j) a[j * 131072 + i] += x;
}
