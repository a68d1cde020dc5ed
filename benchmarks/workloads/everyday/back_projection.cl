// Tomography: each pixel sums 64 interpolated views.
//! buffer views f32 64*1024 uniform
//! buffer angles f32 2*64 uniform
//! buffer out f32 512*384 zero out
//! launch project 512,384 16,16 views angles out i32:64
__kernel void project(__global const float* views, __global const float2* angles, __global float* out, int n) {
  float x = get_global_id(0) - 256.0f, y = get_global_id(1) - 192.0f, sum = 0;
  for (int a = 0; a < n; ++a) {
    float t = x * angles[a].x + y * angles[a].y + 512;
    int i = t;
    sum += mix(views[a * 1024 + i], views[a * 1024 + i + 1], t - i);
  }
  out[get_global_id(1) * 512 + get_global_id(0)] = sum;
}
