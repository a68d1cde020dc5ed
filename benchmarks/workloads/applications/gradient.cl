// Gradient descent on a dense matrix of 36 MB: products by rows and by columns, each in one wave of work-groups.
//! buffer a f32 3072*3072 uniform
//! buffer x f32 3072 uniform out
//! buffer r f32 3072 zero
//! buffer parts f32 48*3072 zero
//! repeat 30
//! launch residual 3072*32 128 a x r i32:3072
//! launch columns 3072,48 256,1 a r parts i32:3072
//! launch descend 3072 128 parts x i32:3072
__kernel void residual(__global const float* a, __global const float* x, __global float* r, int n) {
  __local float sums[128];
  int t = get_local_id(0), row = get_global_id(0) / 32;
  float sum = 0;
  for (int j = t % 32; j < n; j += 32) sum += a[row * n + j] * x[j];
  sums[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t % 32 != 0) return;
  for (int j = 1; j < 32; ++j) sum += sums[t + j];
  r[row] = sum - 1;
}

__kernel void columns(__global const float* a, __global const float* r, __global float* parts, int n) {
  int j = get_global_id(0), first = 64 * get_global_id(1);
  float sum = 0;
  for (int i = first; i < first + 64; ++i) sum += a[i * n + j] * r[i];
  parts[get_global_id(1) * n + j] = sum;
}

__kernel void descend(__global const float* parts, __global float* x, int n) {
  float sum = 0;
  for (int k = 0; k < 48; ++k) sum += parts[k * n + get_global_id(0)];
  x[get_global_id(0)] -= 1e-7f * sum;
}
