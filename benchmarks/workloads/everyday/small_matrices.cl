// Products of many 4 by 4 matrices, one to a work-item.
//! buffer a f32 16*128*1024 uniform
//! buffer b f32 16*128*1024 uniform
//! buffer c f32 16*128*1024 zero out
//! launch multiply 128*1024 128 a b c
__kernel void multiply(__global const float* a, __global const float* b, __global float* c) {
  int base = 16 * get_global_id(0);
  float x[16], y[16];
  for (int i = 0; i < 16; ++i) x[i] = a[base + i], y[i] = b[base + i];
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) {
      float sum = 0;
      for (int k = 0; k < 4; ++k) sum += x[4 * i + k] * y[4 * k + j];
      c[base + 4 * i + j] = sum;
    }
}
