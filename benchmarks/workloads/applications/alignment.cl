// An alignment of two sequences by diagonals of tiles: the launches' work grows and then shrinks.
//! buffer a u8 16384 below:4
//! buffer b u8 16384 below:4
//! buffer above u32 16384 zero out
//! buffer left u32 16384 zero
//! buffer corners u32 1024 zero
//! repeat 511
//! launch tiles 256*64 64 a b above left corners step i32:256
__kernel void tiles(__global const uchar* a, __global const uchar* b, __global int* above, __global int* left,
                    __global int* corners, int diagonal, int count) {
  __local int row[64];
  __local uchar letters[64];
  int i = get_group_id(0), j = diagonal - i, t = get_local_id(0);
  if (j < 0 || j >= count) return;
  int score = left[64 * i + t], corner = t == 0 ? corners[i - j + count] : left[64 * i + t - 1], mine = a[64 * i + t];
  row[t] = above[64 * j + t];
  letters[t] = b[64 * j + t];
  for (int k = 0; k < 127; ++k) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (k < t || k - t >= 64) continue;
    int up = row[k - t];
    score = max(max(corner + (letters[k - t] == mine ? 2 : -1), 0), max(up, score) - 2);
    corner = up;
    row[k - t] = score;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  above[64 * j + t] = row[t];
  left[64 * i + t] = score;
  if (t == 63) corners[i - j + count] = score;
}
