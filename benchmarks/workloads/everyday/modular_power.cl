// Powers modulo a prime, with products of 64 bits.
//! buffer bases u32 64*1024 below:1000000000
//! buffer out u32 64*1024 zero out
//! launch power 64*1024 256 bases out i32:1000000007
__kernel void power(__global const uint* bases, __global uint* out, uint m) {
  ulong b = bases[get_global_id(0)], r = 1;
  for (uint e = get_global_id(0) * 2654435761u >> 8; e != 0; e >>= 1) {
    if (e & 1) r = r * b % m;
    b = b * b % m;
  }
  out[get_global_id(0)] = r;
}
