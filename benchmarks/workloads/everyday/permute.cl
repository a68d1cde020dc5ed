// Writes each value to a far place.
//! buffer in u32 2*1024*1024 below:1000
//! buffer out u32 2*1024*1024 zero out
//! launch permute 2*1024*1024 256 in out
__kernel void permute(__global const uint* in, __global uint* out) {
  uint i = get_global_id(0);
  out[i * 40503u & (get_global_size(0) - 1)] = in[i];
}
