// A sparse product in which one row in a hundred thousand is a thousand times as long as the rest.
//! buffer columns u32 4194304 below:524288
//! buffer x f32 524288 uniform
//! buffer y f32 524288 zero out
//! repeat 3
//! launch multiply 524288 128 columns x y
__kernel void multiply(__global const uint* columns, __global const float* x, __global float* y) {
  uint row = get_global_id(0), length = row % 100000 == 99999 ? 4000 : 4;
  float sum = 0;
  for (uint e = 0; e < length; ++e) sum += x[columns[row * 4 + e]];
  y[row] = sum;
}
