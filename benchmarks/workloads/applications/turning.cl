// Frames that are blurred by rows, turned over, and blurred again, all in arrays that fit in L2.
//! buffer a f32 1536*1536 uniform out
//! buffer b f32 1536*1536 zero
//! repeat 70
//! launch blur 1536,1536 256,1 a b i32:1536
//! launch turn 1536,1536 16,16 b a i32:1536
__kernel void blur(__global const float* in, __global float* out, int n) {
  int x = get_global_id(0), row = get_global_id(1) * n;
  float sum = 0;
  for (int k = -2; k <= 2; ++k) sum += in[row + clamp(x + k, 0, n - 1)];
  out[row + x] = sum / 5;
}

__kernel void turn(__global const float* in, __global float* out, int n) {
  out[get_global_id(0) * n + get_global_id(1)] = in[get_global_id(1) * n + get_global_id(0)];
}
