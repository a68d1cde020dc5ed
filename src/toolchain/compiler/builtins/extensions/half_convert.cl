// convert_T to and from half, in every rounding mode.
#include "../convert.h"
#include "half.h"

// Every half is a float.
#define FROM_HALF(suffix, rounding, To) \
  BUILTIN To convert_##To##suffix(half x) { return convert_##To##suffix((float)x); }
#define SATURATED(suffix, rounding, To) FROM_HALF(_sat##suffix, rounding, To)
#define TO_INTEGER(To) FOR_EACH_MODE(FROM_HALF, rz, To) FOR_EACH_MODE(SATURATED, rz, To)
#define BOTH_SIGNS(To) TO_INTEGER(To) TO_INTEGER(u##To)
BOTH_SIGNS(char)
BOTH_SIGNS(short)
BOTH_SIGNS(int)
BOTH_SIGNS(long)
FOR_EACH_MODE(EXACT, rn, float, half)
FOR_EACH_MODE(EXACT, rn, double, half)

#define TO_HALF(suffix, rounding, From, Wide)                                      \
  BUILTIN half convert_half##suffix(From x) {                                      \
    return rounding == rn ? (half)x : as_half(CVT(#rounding, half_bits, Wide, x)); \
  }
typedef ushort half_bits;
#define TYPE_half_bits "f16"
#define LETTER_half_bits "h"
FOR_EACH_MODE(EXACT, rn, half, char)
FOR_EACH_MODE(EXACT, rn, half, uchar)
FOR_EACH_MODE(EXACT, rn, half, half)
FOR_EACH_MODE(TO_HALF, rn, short, int)
FOR_EACH_MODE(TO_HALF, rn, ushort, int)
FOR_EACH_MODE(TO_HALF, rn, int, int)
FOR_EACH_MODE(TO_HALF, rn, uint, uint)
FOR_EACH_MODE(TO_HALF, rn, long, long)
FOR_EACH_MODE(TO_HALF, rn, ulong, ulong)
FOR_EACH_MODE(TO_HALF, rn, float, float)
FOR_EACH_MODE(TO_HALF, rn, double, double)
