// Five octaves of noise from hashed corners.
//! buffer out f32 1024*512 zero out
//! launch clouds 1024,512 16,16 out i32:5
float corner(int x, int y) {
  uint h = x * 374761393u + y * 668265263u;
  h = (h ^ h >> 13) * 1274126177u;
  return (h >> 8) / 16777216.0f;
}
__kernel void clouds(__global float* out, int octaves) {
  float2 p = (float2)(get_global_id(0), get_global_id(1)) / 64;
  float sum = 0, weight = 0.5f;
  for (int i = 0; i < octaves; ++i, p *= 2, weight /= 2) {
    float2 cell = floor(p), f = smoothstep(0.0f, 1.0f, p - cell);
    int x = cell.x, y = cell.y;
    sum += weight * mix(mix(corner(x, y), corner(x + 1, y), f.x), mix(corner(x, y + 1), corner(x + 1, y + 1),
        f.x), f.y);
  }
  out[get_global_id(1) * 1024 + get_global_id(0)] = sum;
}
