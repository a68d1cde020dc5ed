// A bitonic sort in global memory: one kernel, whose stride changes with every launch.
//! buffer keys u32 2097152 below:4000000000 out
//! repeat 231
//! launch exchange 1048576 256 keys step
__kernel void exchange(__global uint* keys, int step) {
  int stage = (int)((sqrt(8.0f * step + 1) - 1) / 2 + 0.001f), shift = stage - (step - stage * (stage + 1) / 2);
  uint i = get_global_id(0), low = (i >> shift << (shift + 1)) | (i & ((1 << shift) - 1)), high = low + (1 << shift);
  uint a = keys[low], b = keys[high];
  if ((a > b) != (i >> stage & 1)) keys[low] = b, keys[high] = a;
}
