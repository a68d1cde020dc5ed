// Counts a pattern in a text of bytes, leaving each comparison early.
//! buffer text u8 4097*1024 below:4
//! buffer pattern u8 8 below:4
//! buffer count u32 1 zero out
//! launch match 4*1024*1024 256 text pattern count i32:6
__kernel void match(__global const uchar* text, __global const uchar* pattern, __global uint* count, int n) {
  int i = get_global_id(0), k = 0;
  while (k < n && text[i + k] == pattern[k]) ++k;
  if (k == n) atomic_inc(count);
}
