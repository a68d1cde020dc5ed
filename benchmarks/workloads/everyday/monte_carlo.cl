// Points in a circle, from a generator in registers.
//! buffer inside u32 1 zero out
//! launch darts 128*1024 256 inside i32:128
__kernel void darts(__global uint* inside, int n) {
  uint s = get_global_id(0) * 747796405u + 1, hits = 0;
  for (int i = 0; i < n; ++i) {
    s ^= s << 13, s ^= s >> 17, s ^= s << 5;
    float x = (s & 4095) / 4096.0f, y = (s >> 21) / 2048.0f;
    hits += x * x + y * y < 0.75f;
  }
  atomic_add(inside, hits);
}
