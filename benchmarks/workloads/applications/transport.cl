// Particles that walk until they are absorbed, in batches of ever thinner matter, with a tally at each end.
//! buffer tally u32 4096 zero out
//! buffer sections f32 65536 uniform
//! repeat 10
//! launch walk 2097152 128 tally sections step
__kernel void walk(__global uint* tally, __global const float* sections, int step) {
  uint state = (get_global_id(0) + 1) * 2654435761u + step;
  float x = 0;
  do {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    x += native_log(1 + (state >> 8) * 0x1p-24f) * sections[(int)(x * 16) & 65535];
  } while ((state & 255) > 96 / (step + 2));
  atomic_inc(&tally[min((int)(x * 64), 4095)]);
}
