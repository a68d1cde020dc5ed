// Molecular dynamics in doubles, with lists of neighbours of unequal length.
//! buffer places f64 4*262144 uniform out
//! buffer lengths u32 262144 below:48
//! buffer lists u32 48*262144 below:4096
//! buffer forces f64 4*262144 zero
//! repeat 10
//! launch interact 262144 128 places lengths lists forces
//! launch move 262144 256 places forces
__kernel void interact(__global const double4* places, __global const int* lengths, __global const int* lists,
                       __global double4* forces) {
  int i = get_global_id(0), n = get_global_size(0);
  double4 self = places[i], force = 0;
  for (int k = 0; k < lengths[i]; ++k) {
    double4 d = places[(i + lists[k * n + i]) & (n - 1)] - self;
    double inverse = 1 / (dot(d, d) + 0.5), cube = inverse * inverse * inverse;
    force += cube * (cube - 0.5) * inverse * d;
  }
  forces[i] = force;
}

__kernel void move(__global double4* places, __global const double4* forces) {
  places[get_global_id(0)] += 1e-6 * forces[get_global_id(0)];
}
