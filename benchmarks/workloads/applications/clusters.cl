// K-means to convergence: fewer points move in each round, and only those update the sums.
//! buffer points u32 8*262144 below:1024
//! buffer centres u32 8*32 below:1024 out
//! buffer member u32 262144 zero out
//! buffer sums u32 9*32 zero
//! repeat 16
//! launch assign 262144 256 points centres member sums i32:262144
//! launch recentre 256 256 sums centres
__kernel void assign(__global const int* points, __global const int* centres, __global int* member, __global int* sums,
                     int n) {
  int i = get_global_id(0), p[8], best = 0, least = INT_MAX;
  for (int d = 0; d < 8; ++d) p[d] = points[d * n + i];
  for (int c = 0; c < 32; ++c) {
    int distance = 0;
    for (int d = 0; d < 8; ++d) distance += (p[d] - centres[8 * c + d]) * (p[d] - centres[8 * c + d]);
    if (distance < least) least = distance, best = c;
  }
  int old = member[i] - 1;
  if (old == best) return;
  member[i] = best + 1;
  for (int d = 0; d < 9; ++d) {
    int value = d < 8 ? p[d] : 1;
    atomic_add(&sums[9 * best + d], value);
    if (old >= 0) atomic_sub(&sums[9 * old + d], value);
  }
}

__kernel void recentre(__global const int* sums, __global int* centres) {
  int i = get_global_id(0);
  centres[i] = sums[i / 8 * 9 + i % 8] / max(sums[i / 8 * 9 + 8], 1);
}
