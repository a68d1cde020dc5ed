// Factors many 6 by 6 matrices of doubles in registers.
//! buffer a f64 21*32768 uniform
//! buffer l f64 21*32768 zero out
//! launch factor 32768 64 a l
#define AT(i, j) ((i) * ((i) + 1) / 2 + (j))
__kernel void factor(__global const double* a, __global double* l) {
  int own = get_global_id(0), n = get_global_size(0);
  double m[21];
  for (int i = 0; i < 21; ++i) m[i] = a[i * n + own];
  for (int j = 0; j < 6; ++j) {
    for (int i = j; i < 6; ++i) {
      double s = m[AT(i, j)] + (i == j ? 8 : 0);
      for (int k = 0; k < j; ++k) s -= m[AT(i, k)] * m[AT(j, k)];
      m[AT(i, j)] = i == j ? sqrt(s) : s / m[AT(j, j)];
    }
  }
  for (int i = 0; i < 21; ++i) l[i * n + own] = m[i];
}
