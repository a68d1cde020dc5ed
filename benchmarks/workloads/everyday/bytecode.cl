// Each work-item interprets its own short program.
//! buffer code u8 48*65536 below:6
//! buffer out u32 65536 zero out
//! launch run 65536 128 code out i32:48
__kernel void run(__global const uchar* code, __global uint* out, int n) {
  uint a = get_global_id(0), b = 1;
  for (int pc = 0; pc < n; ++pc) {
    switch (code[pc * get_global_size(0) + get_global_id(0)]) {
      case 0: a += b; break;
      case 1: b ^= a >> 3; break;
      case 2: a = a * 33 + pc; break;
      case 3: b = a / (b | 1); break;
      case 4: a = rotate(a, b); break;
      default: b += clz(a);
    }
  }
  out[get_global_id(0)] = a + b;
}
