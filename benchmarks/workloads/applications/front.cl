// A front that spreads from one point over a grid: only the tiles that it has reached have work.
//! buffer a f32 2048*2048 zero out
//! buffer b f32 2048*2048 zero
//! repeat 24
//! launch spread 2048,2048 16,16 a b
//! launch spread 2048,2048 16,16 b a
__kernel void spread(__global const float* in, __global float* out) {
  int x = get_global_id(0), y = get_global_id(1);
  float level = in[y * 2048 + x] + (abs(x - 700) < 24 && abs(y - 1200) < 24);
  level += in[y * 2048 + ((x + 24) & 2047)] + in[y * 2048 + ((x - 24) & 2047)];
  level += in[((y + 24) & 2047) * 2048 + x] + in[((y - 24) & 2047) * 2048 + x];
  if (level == 0) return;
  for (int i = 0; i < 12; ++i) level = 0.2f + native_sin(level) * native_sin(level);
  out[y * 2048 + x] = level;
}
