// Work that grows along the grid, so that the longest groups start last.
//! buffer a f32 131072 uniform
//! buffer b f32 131072 zero out
//! launch prefix 131072 128 a b
__kernel void prefix(__global const float* a, __global float* b) {
  uint i = get_global_id(0);
  float sum = 0;
  for (uint j = 0; j < i / 64; ++j) sum = sum * 0.5f + a[j * 32 + i % 32];
  b[i] = sum;
}
