// Linear probing in a table that is three quarters full.
//! buffer table u32 1024*1024 below:4
//! buffer keys u32 512*1024 below:4000000000
//! buffer steps u32 512*1024 zero out
//! launch probe 512*1024 128 table keys steps i32:1048575
__kernel void probe(__global const uint* table, __global const uint* keys, __global uint* steps, uint mask) {
  uint place = keys[get_global_id(0)] * 2654435761u >> 7 & mask, n = 0;
  while (table[place] != 0) {
    place = (place + 1) & mask;
    ++n;
  }
  steps[get_global_id(0)] = n;
}
