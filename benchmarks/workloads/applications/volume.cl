// Waves in a volume: work-items march through its planes, all in one wave of work-groups.
//! buffer a f32 384*384*256 uniform out
//! buffer b f32 384*384*256 zero
//! repeat 4
//! launch advance 384,384 32,8 a b i32:384 i32:256
//! launch advance 384,384 32,8 b a i32:384 i32:256
__kernel void advance(__global const float* now, __global float* other, int n, int planes) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  float below = now[i], here = now[i += n * n];
  for (int z = 1; z < planes - 1; ++z, i += n * n) {
    float above = now[i + n * n];
    other[i] = 1.4f * here - other[i] + 0.1f * (below + above + now[i - 1] + now[i + 1] + now[i - n] + now[i + n]);
    below = here, here = above;
  }
}
