// Lookups in a hash table that fills up, so that the chains grow.
//! buffer table u32 4194304 zero
//! buffer found u32 1048576 zero out
//! repeat 28
//! launch fill 131072 256 table step
//! launch find 1048576 256 table found step
uint mixed(uint x) { return (x = (x ^ x >> 15) * 2654435761u) ^ x >> 13; }

__kernel void fill(__global uint* table, int step) {
  uint place = mixed(mixed(step * get_global_size(0) + get_global_id(0))) & 4194303;
  while (atomic_cmpxchg(&table[place], 0, 1) != 0) place = (place + 1) & 4194303;
}

__kernel void find(__global const uint* table, __global uint* found, int step) {
  uint place = mixed(mixed(get_global_id(0)) + step) & 4194303, length = 0;
  for (; table[place] != 0; place = (place + 1) & 4194303) ++length;
  found[get_global_id(0)] += length;
}
