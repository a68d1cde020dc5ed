// Newton's method in doubles, until each converges.
//! buffer a f64 256*1024 uniform
//! buffer root f64 256*1024 zero out
//! launch solve 256*1024 128 a root
__kernel void solve(__global const double* a, __global double* root) {
  double target = 1 + 1000 * a[get_global_id(0)], x = 20, change;
  do {
    change = (x * x * x + x - target) / (3 * x * x + 1);
    x -= change;
  } while (fabs(change) > 1e-10);
  root[get_global_id(0)] = x;
}
