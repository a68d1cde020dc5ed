// Frames of rays that march through a volume while the camera turns: most end at once, and some go far.
//! buffer volume u8 256*256*256 below:256
//! buffer frame f32 1024*768 zero out
//! repeat 6
//! launch render 1024,768 16,8 volume frame step
__kernel void render(__global const uchar* volume, __global float* frame, int step) {
  int x = get_global_id(0), y = get_global_id(1);
  float c = cos(0.3f * step), s = sin(0.3f * step), u = (x - 512) * 0.5f, v = (y - 384) * 0.5f;
  float depth = 127 * 127 - u * u - v * v, light = 0, clear = 1;
  if (depth > 0)
    for (float w = -sqrt(depth); w * w <= depth * 1.0001f && clear > 0.05f; w += 1) {
      int3 p = convert_int3((float3)(c * u + s * w, v, c * w - s * u) + 128);
      float density = volume[(p.z * 256 + p.y) * 256 + p.x] * 1e-4f;
      light += clear * density;
      clear -= clear * density;
    }
  frame[y * 1024 + x] = light;
}
