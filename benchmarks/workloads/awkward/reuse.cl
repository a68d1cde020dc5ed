// One kernel that finds its data in L2 or not, by what ran before it.
//! buffer small f32 524288 uniform out
//! buffer large f32 4194304 uniform out
//! repeat 16
//! launch scale 524288 256 small
//! launch scale 524288 256 small
//! launch scale 4194304 256 large
__kernel void scale(__global float* a) { a[get_global_id(0)] *= 0.99f; }
