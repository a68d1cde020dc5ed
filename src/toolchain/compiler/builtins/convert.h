// What the conversions are made of.
#pragma once

#include "common.h"

// FOR_EACH_MODE(M, ...) is M(suffix, PTX's rounding, ...). The first gives the rounding where there is no
// suffix.
#define FOR_EACH_MODE(M, plain, ...) \
  M(, plain, __VA_ARGS__)            \
  M(_rte, rn, __VA_ARGS__) M(_rtz, rz, __VA_ARGS__) M(_rtp, rp, __VA_ARGS__) M(_rtn, rm, __VA_ARGS__)

// One cvt instruction. Types narrower than 32 bits go through int.
#define TYPE_int "s32"
#define TYPE_uint "u32"
#define TYPE_long "s64"
#define TYPE_ulong "u64"
#define TYPE_float "f32"
#define TYPE_double "f64"
#define LETTER_int "r"
#define LETTER_uint "r"
#define LETTER_long "l"
#define LETTER_ulong "l"
#define LETTER_float "f"
#define LETTER_double "d"
#define CVT(rounding, To, From, x) \
  PTX(To, LETTER_##To, "cvt." rounding "." TYPE_##To "." TYPE_##From, LETTER_##From, (From)(x))

// Where a plain cast rounds in the same way it is used instead, as the optimiser can see through that.
enum { rn, rz, rp, rm };

#define EXACT(suffix, rounding, To, From) \
  BUILTIN To convert_##To##suffix(From x) { return x; }
