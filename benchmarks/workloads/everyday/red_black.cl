// Two half sweeps of over-relaxation on doubles, in place.
//! buffer u f64 1026*1026 uniform out
//! launch sweep 512,1024 64,4 u i32:1026 i32:0
//! launch sweep 512,1024 64,4 u i32:1026 i32:1
__kernel void sweep(__global double* u, int w, int colour) {
  int y = get_global_id(1) + 1, i = y * w + 2 * get_global_id(0) + 1 + ((y + colour) & 1);
  u[i] += 1.5 * ((u[i - 1] + u[i + 1] + u[i - w] + u[i + w]) / 4 - u[i]);
}
