// Tests odd numbers for being prime: lanes leave the loop far apart.
//! buffer prime u32 64*1024 zero out
//! launch test 64*1024 256 prime
__kernel void test(__global uint* prime) {
  uint n = 2 * get_global_id(0) + 3, is = 1;
  for (uint d = 3; d * d <= n; d += 2)
    if (n % d == 0) {
      is = 0;
      break;
    }
  prime[get_global_id(0)] = is;
}
