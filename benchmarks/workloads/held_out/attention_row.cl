// Each work-item attends to 128 keys, with a running softmax.
//! buffer q f32 16*16384 uniform
//! buffer k f32 16*128 uniform
//! buffer v f32 16*128 uniform
//! buffer out f32 16*16384 zero out
//! launch attend 16384 64 q k v out i32:128
__kernel void attend(__global const float* q, __global const float* k, __global const float* v,
                     __global float* out, int n) {
  int row = get_global_id(0);
  float own[16], sum[16], most = -1e30f, all = 0;
  for (int d = 0; d < 16; ++d) own[d] = q[16 * row + d], sum[d] = 0;
  for (int j = 0; j < n; ++j) {
    float score = 0;
    for (int d = 0; d < 16; ++d) score += own[d] * k[16 * j + d];
    float next = fmax(most, score), old = exp(most - next), weight = exp(score - next);
    for (int d = 0; d < 16; ++d) sum[d] = sum[d] * old + weight * v[16 * j + d];
    all = all * old + weight, most = next;
  }
  for (int d = 0; d < 16; ++d) out[16 * row + d] = sum[d] / all;
}
