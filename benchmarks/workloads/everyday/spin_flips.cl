// A sweep over half of a lattice of spins, in bytes.
//! buffer spins u8 2048*2048 below:2
//! buffer next u8 2048*2048 zero out
//! launch flip 1024,2048 128,2 spins next i32:2048
__kernel void flip(__global const uchar* spins, __global uchar* next, int n) {
  int y = get_global_id(1), x = 2 * get_global_id(0) + (y & 1), m = n - 1;
  int around = spins[y * n + ((x + 1) & m)] + spins[y * n + ((x - 1) & m)] + spins[((y + 1) & m) * n + x] +
               spins[((y - 1) & m) * n + x];
  int own = spins[y * n + x], cost = (2 * own - 1) * (2 * around - 4);
  uint chance = (y * n + x) * 2654435761u;
  next[y * n + x] = cost <= 0 || chance < 0x40000000u >> cost ? 1 - own : own;
}
