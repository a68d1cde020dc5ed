// Particles that deposit charge on a grid. They start in order and mix, so their atomics spread ever more.
//! buffer places u32 1048576 zero out
//! buffer speeds u32 1048576 below:4096
//! buffer grid u32 1048576 zero out
//! buffer field u32 1048576 zero
//! repeat 40
//! launch push 1048576 256 places speeds field grid
//! launch smooth 1048576 256 grid field
__kernel void push(__global uint* places, __global const uint* speeds, __global const uint* field, __global uint* grid) {
  uint i = get_global_id(0), cell = (i + (places[i] >> 10)) & 1048575;
  places[i] += speeds[i] * (1 + (places[i] >> 14)) % 1000003 + (field[cell] & 3);
  atomic_inc(&grid[cell]);
}

__kernel void smooth(__global const uint* grid, __global uint* field) {
  uint i = get_global_id(0);
  field[i] = grid[(i + 1) & 1048575] - grid[(i - 1) & 1048575];
}
