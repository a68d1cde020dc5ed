// A layer of 3 by 3 convolutions over 16 channels.
//! buffer in f32 16*66*66 uniform
//! buffer weights f32 32*16*9 uniform
//! buffer out f32 32*64*64 zero out
//! launch layer 64,64,32 16,8,1 in weights out i32:16 i32:66
__kernel void layer(__global const float* in, __global const float* weights, __global float* out, int channels, int w) {
  int x = get_global_id(0), y = get_global_id(1), f = get_global_id(2);
  float sum = -36;
  for (int c = 0; c < channels; ++c)
    for (int j = 0; j < 3; ++j)
      for (int i = 0; i < 3; ++i) sum += in[(c * w + y + j) * w + x + i] * weights[((f * channels + c) * 3 +
          j) * 3 + i];
  out[(f * 64 + y) * 64 + x] = fmax(sum, 0);
}
