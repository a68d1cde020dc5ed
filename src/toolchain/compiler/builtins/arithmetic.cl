// Math and common builtins that are a few instructions each, or exact.
#include "math.h"

#define ANY_REAL(T)                                                        \
  BUILTIN T fabs(T x) { return ABS(x); }                                   \
  BUILTIN T floor(T x) { return __builtin_elementwise_floor(x); }          \
  BUILTIN T ceil(T x) { return __builtin_elementwise_ceil(x); }            \
  BUILTIN T trunc(T x) { return __builtin_elementwise_trunc(x); }          \
  BUILTIN T rint(T x) { return RINT(x); }                                  \
  BUILTIN T fma(T a, T b, T c) { return FMA(a, b, c); }                    \
  BUILTIN T mad(T a, T b, T c) { return FMA(a, b, c); }                    \
  BUILTIN T fmin(T a, T b) { return __builtin_elementwise_min(a, b); }     \
  BUILTIN T fmax(T a, T b) { return __builtin_elementwise_max(a, b); }     \
  BUILTIN T min(T a, T b) { return fmin(a, b); }                           \
  BUILTIN T max(T a, T b) { return fmax(a, b); }                           \
  BUILTIN T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); } \
  BUILTIN T mix(T x, T y, T a) { return FMA(y - x, a, x); }                \
  BUILTIN T step(T edge, T x) { return x < edge ? 0 : 1; }                 \
  BUILTIN T degrees(T x) { return x * (T)(180 / M_PI); }                   \
  BUILTIN T radians(T x) { return x * (T)(M_PI / 180); }                   \
  BUILTIN T smoothstep(T low, T high, T x) {                               \
    const T t = clamp((x - low) / (high - low), (T)0, (T)1);               \
    return t * t * FMA((T) - 2, t, (T)3);                                  \
  }
ANY_REAL(float)
ANY_REAL(double)

// LLVM would negate x by arithmetic, which loses a NaN's sign.
#define EXACT_COPYSIGN(T, type, letter)                                            \
  BUILTIN T copysign(T x, T y) {                                                   \
    __asm("copysign." type " %0, %1, %2;" : "=" letter(x) : letter(y), letter(x)); \
    return x;                                                                      \
  }
EXACT_COPYSIGN(float, "f32", "f")
EXACT_COPYSIGN(double, "f64", "d")

// Rounding the sum toward zero keeps the largest number below a half from reaching 1.
BUILTIN float round(float x) { return trunc(__nvvm_add_rz_f(x, COPYSIGN(0.5f, x))); }
BUILTIN double round(double x) { return trunc(__nvvm_add_rz_d(x, COPYSIGN(0.5, x))); }

BUILTIN float sqrt(float x) {
  return __warpsim_exact_divide_sqrt() ? __builtin_sqrtf(x) : APPROXIMATE(sqrt, x);
}
BUILTIN float rsqrt(float x) { return native_rsqrt(x); }
BUILTIN double sqrt(double x) { return __builtin_sqrt(x); }
BUILTIN double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }

// A factor too large for the type is applied in steps. The steps down stop short of the denormals, so that
// only the last multiplication rounds.
#define LDEXP(T, power_of_two, highest, digits)                                            \
  BUILTIN T ldexp(T x, int n) {                                                            \
    _Pragma("unroll") for (int i = 0; i < 2; ++i) {                                        \
      const int part = n > highest ? highest : n < 1 - highest ? 1 - highest + digits : 0; \
      x *= power_of_two(part);                                                             \
      n -= part;                                                                           \
    }                                                                                      \
    return x * power_of_two(clamp(n, 1 - highest, highest));                               \
  }
LDEXP(float, power_of_two_f, 127, FLT_MANT_DIG)
LDEXP(double, power_of_two_d, 1023, DBL_MANT_DIG)

// Long division with a quotient of up to `step` at a time, in which each remainder is exact.
#define FMOD(T, step)                                                                           \
  BUILTIN T fmod(T x, T y) {                                                                    \
    const T divisor = ABS(y);                                                                   \
    T rest = ABS(x), scaled = divisor;                                                          \
    if (sizeof(T) == 4 && divisor > 0x1p-100f && divisor < 0x1p100f && rest < divisor * step) { \
      rest = FMA(-RINT(rest * reciprocal(divisor)), divisor, rest);                             \
      return COPYSIGN(rest < 0 ? rest + divisor : rest, x);                                     \
    }                                                                                           \
    if (!(rest < INFINITY && divisor > 0)) return NAN;                                          \
    while (rest > scaled * step) scaled *= step;                                                \
    for (;; scaled *= 1 / step) {                                                               \
      if (rest >= scaled) rest = FMA(-RINT(divide(rest, scaled)), scaled, rest);                \
      if (rest < 0) rest += scaled;                                                             \
      if (scaled == divisor) return COPYSIGN(rest, x);                                          \
    }                                                                                           \
  }
FMOD(float, 0x1p20f)
FMOD(double, 0x1p50)

// libclc flushes float denormals in these. As doubles they are normal numbers, and the result is exact.
BUILTIN float remainder(float x, float y) { return remainder((double)x, (double)y); }
#define REMQUO(space)                                           \
  BUILTIN float remquo(float x, float y, space int* quotient) { \
    return remquo((double)x, (double)y, quotient);              \
  }
REMQUO(private)
REMQUO(global)
REMQUO(local)
