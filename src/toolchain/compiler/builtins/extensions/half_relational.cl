// Comparisons, selections and shuffles of halves.
#include "half.h"

// The operators give what the builtins must: 1 for a scalar, and -1 in each element of a vector.
#define TESTS(n, Truth)                                                             \
  BUILTIN Truth isequal(half##n x, half##n y) { return x == y; }                    \
  BUILTIN Truth isnotequal(half##n x, half##n y) { return x != y; }                 \
  BUILTIN Truth isgreater(half##n x, half##n y) { return x > y; }                   \
  BUILTIN Truth isgreaterequal(half##n x, half##n y) { return x >= y; }             \
  BUILTIN Truth isless(half##n x, half##n y) { return x < y; }                      \
  BUILTIN Truth islessequal(half##n x, half##n y) { return x <= y; }                \
  BUILTIN Truth islessgreater(half##n x, half##n y) { return (x < y) | (x > y); }   \
  BUILTIN Truth isordered(half##n x, half##n y) { return (x == x) & (y == y); }     \
  BUILTIN Truth isunordered(half##n x, half##n y) { return (x != x) | (y != y); }   \
  BUILTIN Truth isnan(half##n x) { return x != x; }                                 \
  BUILTIN Truth isinf(half##n x) { return fabs(x) == (half)INFINITY; }              \
  BUILTIN Truth isfinite(half##n x) { return fabs(x) < (half)INFINITY; }            \
  BUILTIN Truth isnormal(half##n x) { return isfinite(x) & (fabs(x) >= HALF_MIN); } \
  BUILTIN Truth signbit(half##n x) { return as_short##n(x) < (short)0; }
#define VECTOR_TESTS(n) TESTS(n, short##n)
TESTS(, int)
FOR_EACH_VECTOR(VECTOR_TESTS)

#define SELECTIONS(n)                                                                                  \
  BUILTIN half##n select(half##n a, half##n b, short##n c) { return c ? b : a; }                       \
  BUILTIN half##n select(half##n a, half##n b, ushort##n c) { return as_short##n(c) ? b : a; }         \
  BUILTIN half##n bitselect(half##n a, half##n b, half##n c) {                                         \
    const ushort##n bits = (as_ushort##n(a) & ~as_ushort##n(c)) | (as_ushort##n(b) & as_ushort##n(c)); \
    return as_half##n(bits);                                                                           \
  }
FOR_EACH_SIZE(SELECTIONS)

#define SHUFFLE(from, to)                                                       \
  BUILTIN half##to shuffle(half##from x, ushort##to mask) {                     \
    return as_half##to(shuffle(as_ushort##from(x), mask));                      \
  }                                                                             \
  BUILTIN half##to shuffle2(half##from x, half##from y, ushort##to mask) {      \
    return as_half##to(shuffle2(as_ushort##from(x), as_ushort##from(y), mask)); \
  }
#define SHUFFLES(from) SHUFFLE(from, 2) SHUFFLE(from, 4) SHUFFLE(from, 8) SHUFFLE(from, 16)
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
