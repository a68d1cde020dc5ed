// Forty steps of a damped pendulum.
//! buffer start f32 64*1024 uniform
//! buffer angle f32 64*1024 zero out
//! launch swing 64*1024 128 start angle i32:40 f32:0.02
float2 slope(float2 s) { return (float2)(s.y, -sin(s.x) - 0.1f * s.y); }
__kernel void swing(__global const float* start, __global float* angle, int steps, float h) {
  float2 s = (float2)(2 * start[get_global_id(0)], 0);
  for (int i = 0; i < steps; ++i) {
    float2 a = slope(s), b = slope(s + h / 2 * a), c = slope(s + h / 2 * b), d = slope(s + h * c);
    s += h / 6 * (a + 2 * b + 2 * c + d);
  }
  angle[get_global_id(0)] = s.x;
}
