// All shortest paths by Floyd and Warshall: each launch stores less than the one before.
//! buffer d u32 1536*1536 below:100000 out
//! repeat 200
//! launch relax 1536,1536 32,8 d i32:1536 step
__kernel void relax(__global uint* d, int n, int k) {
  int x = get_global_id(0), y = get_global_id(1);
  uint through = d[y * n + k] + d[k * n + x];
  if (through < d[y * n + x]) d[y * n + x] = through;
}
