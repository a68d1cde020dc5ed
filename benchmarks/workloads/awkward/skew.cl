// A histogram in local memory whose keys crowd into fewer bins at each step. The instructions stay the same.
//! buffer keys u32 1048576 below:256
//! buffer bins u32 256 zero out
//! repeat 32
//! launch count 131072 256 keys bins step
__kernel void count(__global const uint* keys, __global uint* bins, int step) {
  __local uint mine[256];
  mine[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < 8; ++j) atomic_inc(&mine[keys[j * 131072 + get_global_id(0)] >> step / 4]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], mine[get_local_id(0)]);
}
