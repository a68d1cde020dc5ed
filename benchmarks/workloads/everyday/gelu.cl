// An activation function on vectors of four.
//! buffer x f32 4*1024*1024 uniform
//! buffer y f32 4*1024*1024 zero out
//! launch gelu 1024*1024 256 x y
__kernel void gelu(__global const float4* x, __global float4* y) {
  float4 v = 6 * x[get_global_id(0)] - 3;
  y[get_global_id(0)] = 0.5f * v * (1 + tanh(0.79788456f * (v + 0.044715f * v * v * v)));
}
