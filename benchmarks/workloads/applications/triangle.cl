// One launch of distances between all earlier pairs: its work-groups range from nothing to thousands of laps.
//! buffer points f32 4*1048576 uniform
//! buffer near u32 1048576 zero out
//! launch pairs 1048576 128 points near
__kernel void pairs(__global const float4* points, __global uint* near) {
  int i = get_global_id(0), count = 0, first = i & ~2047;
  float4 self = points[i];
  for (int j = first; j < i; ++j) count += dot(points[j] - self, points[j] - self) < 0.05f;
  near[i] = count;
}
