// Powers and roots.
#include "exponential.h"
#include "logarithm.h"

// x^(y + y_low) for a positive finite x and a finite y. The logarithm is found in two parts, since the
// result's exponent multiplies its error.
HELPER float ordinary_power(float x, float y, float y_low) {
  if (__warpsim_relaxed_math()) return native_powr(x, y);
  const SplitF s = split(x);
  const float2 argument = atanh_argument(s.mantissa);
  const float u = argument.x, u_low = argument.y;
  const float tail = FMA(POLYNOMIAL(atanh_f, u * u), u * u * u, FMA(u * u, u_low / 4, u_low));

  const float rough = FMA(u, M_LOG2E_F, s.exponent);
  const float rest = FMA(tail, M_LOG2E_F, FMA(u, LOG2E_F_LOW, FMA(u, M_LOG2E_F, s.exponent - rough)));
  const float high = rough + rest, low = (rough - high) + rest;

  const float product = y * high;
  float product_low = FMA(y, low, FMA(y, high, -product));
  if (y_low != 0) product_low = FMA(y_low, high, product_low);
  const Power power = nearest_power(product, 1);
  return sfu_exp2(product - power.exponent + (ABS(product) < 200 ? product_low : 0)) * power.value;
}

// Arithmetic on numbers in two parts. Of a sum's terms, the first is the larger.
HELPER double2 sum(double2 a, double2 b) {
  const double high = a.x + b.x;
  return (double2)(high, (a.x - high) + b.x + (a.y + b.y));
}

HELPER double2 product(double2 a, double2 b) {
  const double high = a.x * b.x;
  return (double2)(high, FMA(a.x, b.y, FMA(a.y, b.x, FMA(a.x, b.x, -high))));
}

HELPER double ordinary_power(double x, double y, double y_low) {
  const SplitD s = split(x);
  const double2 u = atanh_argument(s.mantissa), square = product(u, u);
  const double2 twelfth = (double2)(1.0 / 12, 0x1.5555555555555p-58);
  const double2 series = sum(twelfth, (double2)(POLYNOMIAL(atanh_rest_d, square.x) * square.x, -0.0));
  const double2 part = sum(u, product(series, product(square, u)));

  const double high = FMA(s.exponent, M_LN2, part.x);
  const double low = FMA(s.exponent, LN2_D_LOW, part.y + (part.x + FMA(s.exponent, M_LN2, -high)));
  const double2 exponent = product((double2)(y, y_low), (double2)(high, low));
  Growth g = growth(exponent.x);
  g.rest += exponent.y;
  return evaluate(g, exponent.x, M_LN2);
}

#define POWERS(T, Bits)                                                                         \
  /* For any x that isn't negative, and any y. */                                               \
  HELPER T positive_power(T x, T y, T y_low) {                                                  \
    const T ordinary = ordinary_power(x, y, y_low);                                             \
    if (__builtin_expect(is_positive_finite(x) && ABS(y) < INFINITY, true)) return ordinary;    \
    return y == 0 || x == 1 ? 1 : x != x || y != y ? NAN : (x > 1) == (y > 0) ? INFINITY : 0;   \
  }                                                                                             \
  BUILTIN T pow(T x, T y) {                                                                     \
    const T size = positive_power(ABS(x), y, 0);                                                \
    if (as_##Bits(x) >= 0) return size;                                                         \
    if (y != trunc(y) && x != 0 && x != -INFINITY) return NAN;                                  \
    return ABS(FMA(trunc(y / 2), (T) - 2, y)) == 1 ? -size : size;                              \
  }                                                                                             \
  BUILTIN T pown(T x, int n) {                                                                  \
    const T y = n, size = positive_power(ABS(x), y, sizeof(T) == 8 ? 0 : (T)(n - (long)y));     \
    return n & 1 ? COPYSIGN(size, x) : size;                                                    \
  }                                                                                             \
  BUILTIN T powr(T x, T y) {                                                                    \
    const bool undefined =                                                                      \
        !(x >= 0) || (y == 0 && (x == 0 || x == INFINITY)) || (x == 1 && !(ABS(y) < INFINITY)); \
    return undefined ? NAN : positive_power(ABS(x), y, 0);                                      \
  }                                                                                             \
  BUILTIN T rootn(T x, int n) {                                                                 \
    const T y = reciprocal((T)n), size = positive_power(ABS(x), y, FMA(-y, (T)n, (T)1) * y);    \
    return n & 1 ? COPYSIGN(size, x) : n == 0 || x < 0 ? NAN : size;                            \
  }
POWERS(float, int)
POWERS(double, long)

// The special function unit's estimate, then a step of Newton's method.
BUILTIN float cbrt(float x) {
  const float a = ABS(x), rough = sfu_exp2(__nvvm_lg2_approx_f(a) * (1.0f / 3));
  const float root = FMA(FMA(reciprocal(rough * rough), a, -rough), 1.0f / 3, rough);
  return x + x == x ? x : COPYSIGN(root, x);
}

// The same estimate, then a step of Halley's.
BUILTIN double cbrt(double x) {
  if (__builtin_expect(!is_positive_finite(ABS(x)), false)) return x;
  const SplitD s = split(ABS(x));
  const int exponent = s.exponent, third = exponent / 3;
  const double a = add_exponent(s.mantissa, exponent - 3 * third);
  const double rough = sfu_exp2(__nvvm_lg2_approx_ftz_f(a) * (1.0f / 3)), square = rough * rough;
  const double step = FMA(-square, rough, a) * reciprocal(FMA(2 * square, rough, a));
  return COPYSIGN(add_exponent(FMA(rough, step, rough), third), x);
}
