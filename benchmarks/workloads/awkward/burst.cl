// Launches that do little, but for every seventh, which clears the flags that made it heavy.
//! buffer flags u32 262144 zero out
//! buffer table u32 1048576 below:1048576
//! repeat 42
//! launch visit 262144 256 flags table step
__kernel void visit(__global uint* flags, __global const uint* table, int step) {
  uint i = get_global_id(0), at = i;
  for (uint left = flags[i] & 7; left > 0; --left) at = table[at];
  flags[i] = at << 3 | (step % 7 == 5 ? 2 : 0);
}
