// Lattice Boltzmann steps in two dimensions: nine arrays in, and nine out.
//! buffer a f32 9*1024*768 uniform out
//! buffer b f32 9*1024*768 zero
//! repeat 25
//! launch collide 1024,768 128,1 a b
//! launch collide 1024,768 128,1 b a
__kernel void collide(__global const float* in, __global float* out) {
  int x = get_global_id(0), y = get_global_id(1);
  float f[9], mass = 0, u = 0, v = 0;
  for (int k = 0; k < 9; ++k) {
    f[k] = in[(k * 768 + (y + 767 + k / 3) % 768) * 1024 + ((x + k % 3 - 1) & 1023)];
    mass += f[k], u += (k % 3 - 1) * f[k], v += (k / 3 - 1) * f[k];
  }
  for (int k = 0; k < 9; ++k)
    out[(k * 768 + y) * 1024 + x] = 0.4f * f[k] + 0.6f * (mass / 9 + ((k % 3 - 1) * u + (k / 3 - 1) * v) / 6);
}
