// Streaming and collision on a lattice of nine velocities.
//! buffer f f32 9*768*512 uniform
//! buffer g f32 9*768*512 zero out
//! launch collide 768,512 128,1 f g i32:768 i32:512
__constant int kX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, kY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__kernel void collide(__global const float* f, __global float* g, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  float d[9], rho = 0, ux = 0, uy = 0;
  for (int k = 0; k < 9; ++k) {
    d[k] = f[(k * h + (y - kY[k] + h) % h) * w + (x - kX[k] + w) % w];
    rho += d[k], ux += kX[k] * d[k], uy += kY[k] * d[k];
  }
  ux /= rho, uy /= rho;
  for (int k = 0; k < 9; ++k) {
    float along = 3 * (kX[k] * ux + kY[k] * uy), weight = k == 0 ? 4 / 9.0f : k < 5 ? 1 / 9.0f : 1 / 36.0f;
    float rest = weight * rho * (1 + along + along * along / 2 - 1.5f * (ux * ux + uy * uy));
    g[(k * h + y) * w + x] = d[k] + 1.2f * (rest - d[k]);
  }
}
