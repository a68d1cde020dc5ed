// A launch that only writes: 16 MiB.
//! buffer x f32 2048 uniform
//! buffer y f32 2048 uniform
//! buffer out f32 2048*2048 zero out
//! launch outer 2048,2048 64,4 x y out
__kernel void outer(__global const float* x, __global const float* y, __global float* out) {
  out[get_global_id(1) * 2048 + get_global_id(0)] = x[get_global_id(0)] * y[get_global_id(1)];
}
