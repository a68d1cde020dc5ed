// Each ray finds the nearest of 48 spheres.
//! buffer balls f32 4*48 uniform
//! buffer shade f32 512*512 zero out
//! launch trace 512,512 8,8 balls shade i32:48
__kernel void trace(__global const float4* balls, __global float* shade, int n) {
  float3 dir = normalize((float3)(get_global_id(0) / 512.0f - 0.5f, get_global_id(1) / 512.0f - 0.5f, 1));
  float light = 0, nearest = 1e9f;
  for (int i = 0; i < n; ++i) {
    float3 centre = balls[i].xyz * 4 + (float3)(-2, -2, 3);
    float radius = 0.1f + 0.3f * balls[i].w, along = dot(centre, dir);
    float inside = radius * radius - dot(centre, centre) + along * along;
    if (inside > 0) {
      nearest = fmin(nearest, along - sqrt(inside));
      light += inside / nearest;
    }
  }
  shade[get_global_id(1) * 512 + get_global_id(0)] = light;
}
