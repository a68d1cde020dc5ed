// Distances on a sphere, in doubles.
//! buffer lat f64 512*1024 uniform
//! buffer lon f64 512*1024 uniform
//! buffer km f64 512*1024 zero out
//! launch apart 512*1024 256 lat lon km f64:0.7 f64:0.2
__kernel void apart(__global const double* lat, __global const double* lon, __global double* km, double a, double b) {
  int i = get_global_id(0);
  double p = sin((lat[i] - a) / 2), q = sin((lon[i] - b) / 2);
  km[i] = 12742 * asin(sqrt(p * p + cos(a) * cos(lat[i]) * q * q));
}
