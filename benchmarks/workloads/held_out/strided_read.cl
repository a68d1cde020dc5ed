// One field of structures of 64 bytes, over 128 MiB.
//! buffer in u32 32*1024*1024 below:1000
//! buffer out u32 2*1024*1024 zero out
//! launch field 2*1024*1024 256 in out
__kernel void field(__global const uint* in,
                    __global uint* out) { out[get_global_id(0)] = in[16 * get_global_id(0) + 3]; }
