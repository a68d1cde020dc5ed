// Integer sums into random places of a table of 1 MiB.
//! buffer keys u32 1024*1024 below:262144
//! buffer table u32 262144 zero out
//! launch add 1024*1024 256 keys table
__kernel void add(__global const uint* keys, __global uint* table) {
  atomic_add(&table[keys[get_global_id(0)]], get_global_id(0) & 7);
}
