// Prefix sums of eight million numbers in three launches, each followed by a compaction that keeps fewer.
//! buffer keys u32 8388608 below:1000
//! buffer places u32 8388608 zero
//! buffer totals u32 8192 zero
//! buffer kept u32 8388608 zero out
//! repeat 8
//! launch count 2097152 256 keys places totals step
//! launch offsets 256 256 totals
//! launch keep 8388608 256 keys places totals kept step
uint before(__local uint* sums, uint own) {
  int t = get_local_id(0);
  sums[t] = own;
  for (int span = 1; span < 256; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint more = t >= span ? sums[t - span] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[t] += more;
  }
  return sums[t] - own;
}

__kernel void count(__global const uint4* keys, __global uint4* places, __global uint* totals, int step) {
  __local uint sums[256];
  uint4 is = as_uint4(keys[get_global_id(0)] < 1000u >> step) & 1;
  uint own = is.x + is.y + is.z + is.w, first = before(sums, own);
  places[get_global_id(0)] = first + (uint4)(0, is.x, is.x + is.y, own - is.w);
  if (get_local_id(0) == 255) totals[get_group_id(0)] = first + own;
}

__kernel void offsets(__global uint* totals) {
  __local uint sums[256];
  uint own = 0;
  totals += 32 * get_local_id(0);
  for (int i = 0; i < 32; ++i) own += totals[i];
  uint first = before(sums, own);
  for (int i = 0; i < 32; ++i) first += own = totals[i], totals[i] = first - own;
}

__kernel void keep(__global const uint* keys, __global const uint* places, __global const uint* totals,
                   __global uint* kept, int step) {
  uint i = get_global_id(0);
  if (keys[i] < 1000u >> step) kept[totals[i / 1024] + places[i]] = keys[i];
}
