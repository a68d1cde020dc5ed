// Edges of an image of bytes, with clamped borders.
//! buffer in u8 2048*1024 below:256
//! buffer out u8 2048*1024 zero out
//! launch edges 2048,1024 32,8 in out i32:2048 i32:1024
int at(__global const uchar* in, int x, int y, int w, int h) { return in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]; }
__kernel void edges(__global const uchar* in, __global uchar* out, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1), gx = 0, gy = 0;
  for (int d = -1; d <= 1; ++d) {
    int weight = d == 0 ? 2 : 1;
    gx += weight * (at(in, x + 1, y + d, w, h) - at(in, x - 1, y + d, w, h));
    gy += weight * (at(in, x + d, y + 1, w, h) - at(in, x + d, y - 1, w, h));
  }
  out[y * w + x] = min(abs(gx) + abs(gy), 255u);
}
