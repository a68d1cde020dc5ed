// Distances between all pairs of points, counted in local memory.
//! buffer points u32 2*2048 below:1024
//! buffer bins u32 64 zero out
//! launch pairs 2048,16 128,1 points bins i32:128
__kernel void pairs(__global const int2* points, __global uint* bins, int each) {
  __local uint counts[64];
  int t = get_local_id(0);
  if (t < 64) counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int2 own = points[get_global_id(0)];
  for (int j = 0; j < each; ++j) {
    int2 d = points[get_global_id(1) * each + j] - own;
    atomic_inc(&counts[(d.x * d.x + d.y * d.y) >> 15]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < 64) atomic_add(&bins[t], counts[t]);
}
