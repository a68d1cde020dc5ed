// A product of matrices of bytes, in tiles.
//! buffer a u8 384*384 below:256
//! buffer b u8 384*384 below:255
//! buffer c u32 384*384 zero out
//! launch gemm 384,384 16,16 a b c i32:384
__kernel void gemm(__global const uchar* a, __global const uchar* b, __global uint* c, int n) {
  __local uchar ta[16][16], tb[16][16];
  int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  uint sum = 0;
  for (int t = 0; t < n; t += 16) {
    ta[y][x] = a[row * n + t + x], tb[y][x] = b[(t + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += ta[y][k] * tb[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}
