// Greatest common divisors: a divergent loop of remainders.
//! buffer a u32 256*1024 below:1000000000
//! buffer b u32 256*1024 below:999999937
//! buffer out u32 256*1024 zero out
//! launch gcd 256*1024 128 a b out
__kernel void gcd(__global const uint* a, __global const uint* b, __global uint* out) {
  uint x = a[get_global_id(0)], y = b[get_global_id(0)];
  while (y != 0) {
    uint r = x % y;
    x = y;
    y = r;
  }
  out[get_global_id(0)] = x;
}
