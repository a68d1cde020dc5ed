// Rotates an image, with bilinear interpolation.
//! buffer in f32 1536*1536 uniform
//! buffer out f32 1536*1536 zero out
//! launch turn 1536,1536 16,16 in out i32:1536 f32:0.8 f32:0.6
__kernel void turn(__global const float* in, __global float* out, int n, float c, float s) {
  float px = get_global_id(0) - n / 2.0f, py = get_global_id(1) - n / 2.0f;
  float u = c * px - s * py + n / 2, v = s * px + c * py + n / 2, value = 0;
  int x = floor(u), y = floor(v);
  if (x >= 0 && y >= 0 && x < n - 1 && y < n - 1) {
    __global const float* p = in + y * n + x;
    value = mix(mix(p[0], p[1], u - x), mix(p[n], p[n + 1], u - x), v - y) * min(min(min(u, v), min(n - 1 - u,
        n - 1 - v)), 1.0f);
  }
  out[get_global_id(1) * n + get_global_id(0)] = value;
}
