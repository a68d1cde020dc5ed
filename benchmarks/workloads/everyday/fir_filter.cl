// 64 taps over a signal, with the taps in constant memory.
//! buffer in f32 513*1024 uniform
//! buffer taps f32 64 uniform
//! buffer out f32 512*1024 zero out
//! launch fir 512*1024 256 in taps out i32:64
__kernel void fir(__global const float* in, __constant float* taps, __global float* out, int n) {
  int i = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += taps[k] * in[i + k];
  out[i] = sum;
}
