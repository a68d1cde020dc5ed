// A step of all shortest paths, as a product with minima and sums.
//! buffer d u32 320*320 below:1000
//! buffer out u32 320*320 zero out
//! launch relax 320,320 32,4 d out i32:320
__kernel void relax(__global const int* d, __global int* out, int n) {
  int j = get_global_id(0), i = get_global_id(1), best = d[i * n + j];
  for (int k = 0; k < n; ++k) best = min(best, d[i * n + k] + d[k * n + j]);
  out[i * n + j] = best;
}
