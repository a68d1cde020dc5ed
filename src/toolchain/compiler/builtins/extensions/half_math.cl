// Math, common and geometric builtins of halves. What has no instruction is computed in float and rounded.
#include "half.h"

// These have instructions that take two halves at once, so their vector forms are not made by elements.
#define PAIRED(n)                                                                                     \
  BUILTIN half##n fma(half##n a, half##n b, half##n c) { return __builtin_elementwise_fma(a, b, c); } \
  BUILTIN half##n mad(half##n a, half##n b, half##n c) { return fma(a, b, c); }                       \
  BUILTIN half##n fabs(half##n x) { return __builtin_elementwise_abs(x); }                            \
  BUILTIN half##n fmin(half##n a, half##n b) { return __builtin_elementwise_min(a, b); }              \
  BUILTIN half##n fmax(half##n a, half##n b) { return __builtin_elementwise_max(a, b); }              \
  BUILTIN half##n mix(half##n x, half##n y, half##n a) { return fma(y - x, a, x); }                   \
  BOUNDS(half##n, half##n)
#define BOUNDS(T, Bound)                             \
  BUILTIN T min(T a, Bound b) { return fmin(a, b); } \
  BUILTIN T max(T a, Bound b) { return fmax(a, b); } \
  BUILTIN T clamp(T x, Bound low, Bound high) { return fmin(fmax(x, low), high); }
#define WITH_SCALAR(n)                                                                \
  BUILTIN half##n fmin(half##n a, half b) { return fmin(a, (half##n)b); }             \
  BUILTIN half##n fmax(half##n a, half b) { return fmax(a, (half##n)b); }             \
  BUILTIN half##n mix(half##n x, half##n y, half a) { return mix(x, y, (half##n)a); } \
  BOUNDS(half##n, half)
FOR_EACH_SIZE(PAIRED)
FOR_EACH_VECTOR(WITH_SCALAR)

#define OF_ONE(name) \
  BUILTIN half name(half x) { return name((float)x); }
#define OF_TWO(name) \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }
#define WITH_INT(name) \
  BUILTIN half name(half x, int n) { return name((float)x, n); }
// clang-format off
OF_ONE(acos) OF_ONE(acosh) OF_ONE(acospi) OF_ONE(asin) OF_ONE(asinh) OF_ONE(asinpi) OF_ONE(atan) OF_ONE(atanh)
OF_ONE(atanpi) OF_ONE(cbrt) OF_ONE(ceil) OF_ONE(cos) OF_ONE(cosh) OF_ONE(cospi) OF_ONE(degrees) OF_ONE(erf)
OF_ONE(erfc) OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(floor) OF_ONE(lgamma) OF_ONE(log)
OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p) OF_ONE(logb) OF_ONE(radians) OF_ONE(rint) OF_ONE(round) OF_ONE(rsqrt)
OF_ONE(sign) OF_ONE(sin) OF_ONE(sinh) OF_ONE(sinpi) OF_ONE(sqrt) OF_ONE(tan) OF_ONE(tanh) OF_ONE(tanpi)
OF_ONE(tgamma) OF_ONE(trunc)
OF_TWO(atan2) OF_TWO(atan2pi) OF_TWO(fdim) OF_TWO(fmod) OF_TWO(hypot) OF_TWO(maxmag) OF_TWO(minmag) OF_TWO(pow)
OF_TWO(powr) OF_TWO(remainder)
WITH_INT(ldexp) WITH_INT(pown) WITH_INT(rootn)

BUILTIN int ilogb(half x) { return ilogb((float)x); }
// clang-format on
BUILTIN half step(half edge, half x) { return x < edge ? 0 : 1; }
BUILTIN half smoothstep(half low, half high, half x) { return smoothstep((float)low, (float)high, (float)x); }
BUILTIN half nan(ushort code) { return as_half((ushort)(code | 0x7e00)); }

BUILTIN half copysign(half x, half y) {
  return as_half((ushort)((as_ushort(x) & ~SIGN_BIT) | (as_ushort(y) & SIGN_BIT)));
}

BUILTIN half nextafter(half x, half y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(0x1p-24h, y);
  return as_half((ushort)(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

// The first result of a float function, which leaves its second in `*second`.
#define BOTH(name, Second, ...)                  \
  ({                                             \
    Second wide;                                 \
    const half first = name(__VA_ARGS__, &wide); \
    *second = wide;                              \
    first;                                       \
  })
#define TWO_RESULTS(space)                                                                                 \
  BUILTIN half frexp(half x, space int* second) { return BOTH(frexp, int, (float)x); }                     \
  BUILTIN half lgamma_r(half x, space int* second) { return BOTH(lgamma_r, int, (float)x); }               \
  BUILTIN half modf(half x, space half* second) { return BOTH(modf, float, (float)x); }                    \
  BUILTIN half sincos(half x, space half* second) { return BOTH(sincos, float, (float)x); }                \
  BUILTIN half remquo(half x, half y, space int* second) { return BOTH(remquo, int, (float)x, (float)y); } \
  BUILTIN half fract(half x, space half* second) {                                                         \
    const half rest = BOTH(fract, float, (float)x);                                                        \
    return rest == 1 ? 0x1.ffcp-1h : rest;                                                                 \
  }
TWO_RESULTS(private)
TWO_RESULTS(global)
TWO_RESULTS(local)

// No square of a half leaves the range of float, so lengths need no scaling.
#define WIDE_(v) ((float)(v))
#define WIDE_2(v) __builtin_convertvector(v, float2)
#define WIDE_3(v) __builtin_convertvector(v, float3)
#define WIDE_4(v) __builtin_convertvector(v, float4)
#define GEOMETRIC(n)                                                               \
  BUILTIN half dot(half##n a, half##n b) { return dot(WIDE_##n(a), WIDE_##n(b)); } \
  BUILTIN half length(half##n v) { return fast_length(WIDE_##n(v)); }              \
  BUILTIN half distance(half##n a, half##n b) { return fast_distance(WIDE_##n(a), WIDE_##n(b)); }
GEOMETRIC()
GEOMETRIC(2)
GEOMETRIC(3)
GEOMETRIC(4)

#define NARROW(n, v) __builtin_convertvector(v, half##n)
BUILTIN half normalize(half v) { return normalize((float)v); }
BUILTIN half2 normalize(half2 v) { return NARROW(2, normalize(WIDE_2(v))); }
BUILTIN half3 normalize(half3 v) { return NARROW(3, normalize(WIDE_3(v))); }
BUILTIN half4 normalize(half4 v) { return NARROW(4, normalize(WIDE_4(v))); }
BUILTIN half3 cross(half3 a, half3 b) { return NARROW(3, cross(WIDE_3(a), WIDE_3(b))); }
BUILTIN half4 cross(half4 a, half4 b) { return NARROW(4, cross(WIDE_4(a), WIDE_4(b))); }

// What -cl-std=CL2.0 adds for work-groups.
#define COLLECTIVES(operation)          \
  OF_ONE(work_group_reduce_##operation) \
  OF_ONE(work_group_scan_inclusive_##operation) OF_ONE(work_group_scan_exclusive_##operation)
COLLECTIVES(add)
COLLECTIVES(min)
COLLECTIVES(max)

BUILTIN half work_group_broadcast(half value, size_t x, size_t y, size_t z) {
  return as_half((ushort)work_group_broadcast((uint)as_ushort(value), x, y, z));
}
BUILTIN half work_group_broadcast(half value, size_t x, size_t y) {
  return work_group_broadcast(value, x, y, 0);
}
BUILTIN half work_group_broadcast(half value, size_t x) { return work_group_broadcast(value, x, 0, 0); }
