// The best of 16 shifts of each 8 by 8 block of bytes.
//! buffer a u8 1056*512 below:256
//! buffer b u8 1056*512 below:255
//! buffer shift u32 256*64 zero out
//! launch match 256,64 32,2 a b shift i32:1056
__kernel void match(__global const uchar* a, __global const uchar* b, __global uint* shift, int w) {
  int at = get_global_id(1) * 8 * w + get_global_id(0) * 4;
  uint best = ~0u;
  for (int s = 0; s < 16; ++s) {
    uint sum = 0;
    for (int y = 0; y < 8; ++y)
      for (int x = 0; x < 8; ++x) sum += abs_diff(a[at + y * w + x], b[at + y * w + x + s]);
    best = min(best, sum << 4 | s);
  }
  shift[get_global_id(1) * 256 + get_global_id(0)] = best;
}
