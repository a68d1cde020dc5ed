// A step of Conway's game on a torus.
//! buffer in u32 2048*1024 below:2
//! buffer out u32 2048*1024 zero out
//! launch life 2048,1024 16,16 in out i32:2048 i32:1024
__kernel void life(__global const uint* in, __global uint* out, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1), n = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0) n += in[(y + dy + h) % h * w + (x + dx + w) % w];
  out[y * w + x] = n == 3 || (n == 2 && in[y * w + x]);
}
