// Blocks of a stream cipher: additions, rotations and exclusive ors.
//! buffer out u32 16*128*1024 zero out
//! launch blocks 128*1024 128 out i32:10
#define Q(a, b, c, d) \
  x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 16u), x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 12u), \
  x[a] += x[b], x[d] = rotate(x[d] ^ x[a], 8u), x[c] += x[d], x[b] = rotate(x[b] ^ x[c], 7u)
__kernel void blocks(__global uint* out, int rounds) {
  uint x[16];
  for (int i = 0; i < 16; ++i) x[i] = i * 0x9e3779b9 + get_global_id(0);
  for (int r = 0; r < rounds; ++r) {
    Q(0, 4, 8, 12), Q(1, 5, 9, 13), Q(2, 6, 10, 14), Q(3, 7, 11, 15);
    Q(0, 5, 10, 15), Q(1, 6, 11, 12), Q(2, 7, 8, 13), Q(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; ++i) out[i * get_global_size(0) + get_global_id(0)] = x[i];
}
