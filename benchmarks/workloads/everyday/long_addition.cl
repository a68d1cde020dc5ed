// Sums of numbers of 16 words of 64 bits, with carries.
//! buffer a u64 16*65536 below:4000000000
//! buffer b u64 16*65536 below:4000000001
//! buffer c u64 16*65536 zero out
//! launch add 65536 256 a b c i32:16
__kernel void add(__global const ulong* a, __global const ulong* b, __global ulong* c, int words) {
  ulong carry = 0;
  for (size_t i = get_global_id(0); i < words * get_global_size(0); i += get_global_size(0)) {
    ulong x = a[i] * 0x9e3779b97f4a7c15UL, low = x * b[i] + carry;
    carry = mul_hi(x, b[i]) + (low < carry);
    c[i] = low;
  }
}
