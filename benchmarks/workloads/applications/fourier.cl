// Transforms of four million complex numbers, there and back, in passes of radix four between two arrays.
//! buffer a f32 2*4194304 uniform out
//! buffer b f32 2*4194304 zero
//! repeat 22
//! launch pass 1048576 128 a b step i32:0
//! launch pass 1048576 128 b a step i32:1
float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

__kernel void pass(__global const float2* in, __global float2* out, int step, int odd) {
  int n = get_global_size(0), i = get_global_id(0), span = 1 << 2 * ((2 * step + odd) % 11), k = i & (span - 1);
  float angle = -M_PI_F * k / (2 * span);
  float2 w = (float2)(native_cos(angle), native_sin(angle)), w2 = times(w, w);
  float2 a = in[i], b = times(in[i + n], w), c = times(in[i + 2 * n], w2), d = times(in[i + 3 * n], times(w, w2));
  float2 turned = (float2)(b.y - d.y, d.x - b.x);
  out += 4 * (i - k) + k;
  out[0] = (a + c + b + d) / 2;
  out[span] = (a - c + turned) / 2;
  out[2 * span] = (a + c - b - d) / 2;
  out[3 * span] = (a - c - turned) / 2;
}
