// Each group packs its small values, by a doubling scan in local memory.
//! buffer in u32 1024*1024 below:1000
//! buffer out u32 1024*1024 zero out
//! launch pack 1024*1024 256 in out
__kernel void pack(__global const uint* in, __global uint* out) {
  __local uint s[2][256];
  int t = get_local_id(0), side = 0;
  uint v = in[get_global_id(0)];
  s[0][t] = v < 400;
  for (int d = 1; d < 256; d *= 2, side ^= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    s[side ^ 1][t] = s[side][t] + (t >= d ? s[side][t - d] : 0);
  }
  if (v < 400) out[get_group_id(0) * 256 + s[side][t] - 1] = v;
}
