// Pixels of three bytes become one.
//! buffer rgb u8 3*4*1024*1024 below:256
//! buffer grey u8 4*1024*1024 zero out
//! launch to_grey 4*1024*1024 256 rgb grey
__kernel void to_grey(__global const uchar* rgb, __global uchar* grey) {
  int i = get_global_id(0);
  grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
