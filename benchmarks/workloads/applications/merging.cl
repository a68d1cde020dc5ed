// A merge sort by ranks: each pass searches in runs twice as long.
//! buffer a u32 2097152 below:4000000000 out
//! buffer b u32 2097152 zero
//! repeat 10
//! launch merge 2097152 256 a b step i32:0
//! launch merge 2097152 256 b a step i32:1
__kernel void merge(__global const uint* in, __global uint* out, int step, int odd) {
  uint i = get_global_id(0), run = 1 << (2 * step + odd), key = in[i], is_second = (i & run) != 0, rank = 0;
  __global const uint* other = in + ((i ^ run) & -run);
  for (uint span = run; span > 0; span /= 2)
    if (rank + span <= run && (other[rank + span - 1] < key || (is_second && other[rank + span - 1] == key))) rank += span;
  out[(i & -(2 * run)) + (i & (run - 1)) + rank] = key;
}
