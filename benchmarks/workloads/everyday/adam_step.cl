// An optimiser's update: four streams in and three out.
//! buffer p f32 2*1024*1024 uniform out
//! buffer g f32 2*1024*1024 uniform
//! buffer m f32 2*1024*1024 uniform
//! buffer v f32 2*1024*1024 uniform
//! launch update 2*1024*1024 512 p g m v f32:0.001
__kernel void update(__global float* p, __global const float* g, __global float* m, __global float* v, float rate) {
  size_t i = get_global_id(0);
  m[i] = 0.9f * m[i] + 0.1f * g[i];
  v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i];
  p[i] -= rate * m[i] / (sqrt(v[i]) + 1e-8f);
}
