// Steps of 16,384 bodies: one wave of long work-groups, and a short launch after each.
//! buffer bodies f32 4*16384 uniform out
//! buffer speeds f32 4*16384 zero
//! repeat 3
//! launch accelerate 16384 128 bodies speeds i32:16384
//! launch advance 16384 128 bodies speeds
__kernel void accelerate(__global const float4* bodies, __global float4* speeds, int n) {
  __local float4 tile[128];
  float3 self = bodies[get_global_id(0)].xyz, pull = 0;
  for (int first = 0; first < n; first += 128) {
    tile[get_local_id(0)] = bodies[first + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 128; ++j) {
      float3 d = tile[j].xyz - self;
      float inverse = native_rsqrt(dot(d, d) + 0.01f);
      pull += tile[j].w * inverse * inverse * inverse * d;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  speeds[get_global_id(0)].xyz += 1e-6f * pull;
}

__kernel void advance(__global float4* bodies, __global const float4* speeds) {
  bodies[get_global_id(0)] += speeds[get_global_id(0)];
}
