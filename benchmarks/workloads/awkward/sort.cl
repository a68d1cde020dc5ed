// A bitonic sort in global memory. Every launch has the same size, and its stride decides how it uses the caches.
//! buffer keys u32 524288 below:1000000000 out
//! repeat 190
//! launch exchange 262144 256 keys step
__kernel void exchange(__global uint* keys, int step) {
  uint stage = 0;
  while (step > stage) step -= ++stage;
  uint stride = 1 << (stage - step), i = get_global_id(0);
  uint low = (i & (stride - 1)) | (i & ~(stride - 1)) << 1;
  uint a = keys[low], b = keys[low + stride];
  if ((a > b) == ((low >> (stage + 1) & 1) == 0)) {
    keys[low] = b;
    keys[low + stride] = a;
  }
}
