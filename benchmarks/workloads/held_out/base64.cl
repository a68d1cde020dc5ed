// Three bytes become four characters.
//! buffer in u8 3*2*1024*1024 below:256
//! buffer out u8 4*2*1024*1024 zero out
//! launch encode 2*1024*1024 256 in out
uchar letter(uint v) { return v < 26 ? 'A' + v : v < 52 ? 'a' + v - 26 : v < 62 ? '0' + v - 52 : v == 62 ? '+' : '/'; }
__kernel void encode(__global const uchar* in, __global uchar* out) {
  int i = get_global_id(0);
  uint bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
  for (int k = 0; k < 4; ++k) out[4 * i + k] = letter(bits >> (18 - 6 * k) & 63);
}
