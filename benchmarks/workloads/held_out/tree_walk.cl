// A forest of decision trees, each 10 deep.
//! buffer feature u32 16*1024 below:16
//! buffer limit f32 16*1024 uniform
//! buffer rows f32 16*32768 uniform
//! buffer votes u32 32768 zero out
//! launch classify 32768 128 feature limit rows votes i32:16
__kernel void classify(__global const uint* feature, __global const float* limit, __global const float* rows,
                       __global uint* votes, int trees) {
  uint sum = 0;
  for (int t = 0; t < trees; ++t) {
    int node = 1;
    while (node < 1024) node = 2 * node + (rows[get_global_id(0) * 16 + feature[t * 1024 + node]] > limit[t *
        1024 + node]);
    sum += node & 1;
  }
  votes[get_global_id(0)] = sum;
}
