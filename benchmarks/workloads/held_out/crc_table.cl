// A checksum of each record, through a table in local memory.
//! buffer table u32 256 below:4000000000
//! buffer data u32 64*32768 below:4000000000
//! buffer sums u32 32768 zero out
//! launch crc 32768 128 table data sums i32:64
__kernel void crc(__global const uint* table, __global const uint* data, __global uint* sums, int words) {
  __local uint t[256];
  for (int i = get_local_id(0); i < 256; i += get_local_size(0)) t[i] = table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint c = ~0u;
  for (int i = 0; i < words; ++i) {
    c ^= data[i * get_global_size(0) + get_global_id(0)];
    for (int b = 0; b < 4; ++b) c = t[c & 255] ^ (c >> 8);
  }
  sums[get_global_id(0)] = ~c;
}
