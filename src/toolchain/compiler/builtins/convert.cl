// convert_T, with and without saturation, in every rounding mode.
#include "convert.h"

#define INTEGER_FROM_INTEGER(suffix, rounding, To, lowest, highest, From) \
  BUILTIN To convert_##To##suffix(From x) { return x; }                   \
  BUILTIN To convert_##To##_sat##suffix(From x) {                         \
    if (x <= 0) return (long)x < (long)(lowest) ? (lowest) : x;           \
    return (ulong)x > (ulong)(highest) ? (highest) : x;                   \
  }

// cvt saturates by itself, but makes zero of NaN only from float to 32 bits.
#define INTEGER_FROM_REAL(suffix, rounding, To, Wide, From)                                      \
  BUILTIN To convert_##To##suffix(From x) {                                                      \
    return rounding == rz ? (Wide)x : CVT(#rounding "i", Wide, From, x);                         \
  }                                                                                              \
  BUILTIN To convert_##To##_sat##suffix(From x) {                                                \
    const Wide rounded = CVT(#rounding "i", Wide, From, x);                                      \
    return (sizeof(From) == 8 || sizeof(Wide) == 8) && x != x ? 0 : convert_##To##_sat(rounded); \
  }

#define TO_INTEGER(To, Wide, lowest, highest)                          \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, char)   \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, uchar)  \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, short)  \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, ushort) \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, int)    \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, uint)   \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, long)   \
  FOR_EACH_MODE(INTEGER_FROM_INTEGER, rz, To, lowest, highest, ulong)  \
  FOR_EACH_MODE(INTEGER_FROM_REAL, rz, To, Wide, float)                \
  FOR_EACH_MODE(INTEGER_FROM_REAL, rz, To, Wide, double)
TO_INTEGER(char, int, CHAR_MIN, CHAR_MAX)
TO_INTEGER(uchar, int, 0, UCHAR_MAX)
TO_INTEGER(short, int, SHRT_MIN, SHRT_MAX)
TO_INTEGER(ushort, int, 0, USHRT_MAX)
TO_INTEGER(int, int, INT_MIN, INT_MAX)
TO_INTEGER(uint, uint, 0, UINT_MAX)
TO_INTEGER(long, long, LONG_MIN, LONG_MAX)
TO_INTEGER(ulong, ulong, 0, ULONG_MAX)

#define ROUNDED(suffix, rounding, To, From) \
  BUILTIN To convert_##To##suffix(From x) { return rounding == rn ? (To)x : CVT(#rounding, To, From, x); }

// FROM_WIDE says what becomes of the types that fit a double but not a float.
#define TO_REAL(To, FROM_WIDE)             \
  FOR_EACH_MODE(EXACT, rn, To, char)       \
  FOR_EACH_MODE(EXACT, rn, To, uchar)      \
  FOR_EACH_MODE(EXACT, rn, To, short)      \
  FOR_EACH_MODE(EXACT, rn, To, ushort)     \
  FOR_EACH_MODE(EXACT, rn, To, float)      \
  FOR_EACH_MODE(FROM_WIDE, rn, To, int)    \
  FOR_EACH_MODE(FROM_WIDE, rn, To, uint)   \
  FOR_EACH_MODE(FROM_WIDE, rn, To, double) \
  FOR_EACH_MODE(ROUNDED, rn, To, long)     \
  FOR_EACH_MODE(ROUNDED, rn, To, ulong)
TO_REAL(float, ROUNDED)
TO_REAL(double, EXACT)
