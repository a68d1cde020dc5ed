// Merges two sorted arrays: each key searches the other for its place.
//! buffer a u32 256*1024 ramp:16
//! buffer b u32 256*1024 ramp:17
//! buffer place u32 512*1024 zero out
//! launch merge 512*1024 256 a b place i32:256*1024
__kernel void merge(__global const uint* a, __global const uint* b, __global uint* place, int n) {
  int i = get_global_id(0), own = i % n, low = 0, high = n;
  __global const uint* other = i < n ? b : a;
  uint key = i < n ? a[own] : b[own];
  while (low < high) {
    int middle = (low + high) >> 1;
    if (other[middle] < key + (i >= n)) low = middle + 1;
    else high = middle;
  }
  place[i] = own + low;
}
