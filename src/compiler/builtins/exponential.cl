// Exponentials, hyperbolic functions, the error function and gamma.
#include "math.h"

BUILTIN float exp2(float x) { return native_exp2(x); }

BUILTIN float exp(float x) {
  return __warpsim_relaxed_math() ? native_exp(x) : exp2_of_product(x, M_LOG2E_F, LOG2E_F_LOW, 0);
}

BUILTIN float exp10(float x) { return exp2_of_product(x, 0x1.a934f0p1f, 0x1.2f346ep-24f, 0); }

BUILTIN double exp(double x) {
  const double rounded = FMA(x, M_LOG2E, ROUNDER_D), n = rounded - ROUNDER_D;
  const double r = FMA(n, -LN2_D_LOW, FMA(n, -M_LN2, x));
  const double near_one = FMA(FMA(POLYNOMIAL(exp_d, r), r, 1.0), r, 1.0);
  const int exponent = as_long(rounded);
  if (__builtin_expect(ABS(x) < 708, true)) return as_double(as_ulong(near_one) + ((ulong)exponent << 52));
  if (ABS(x) < 746) return near_one * power_of_two_d(exponent / 2) * power_of_two_d(exponent - exponent / 2);
  return x < 0 ? 0 : x + INFINITY;
}

BUILTIN float expm1(float x) {
  const float bounded = x < -20 ? -20 : x > 89 ? 89 : x;
  const float rounded = FMA(ABS(x) < 0.41f ? 0 : bounded, M_LOG2E_F, ROUNDER_F), n = rounded - ROUNDER_F;
  const float r = FMA(n, -LN2_F_LOW, FMA(n, -M_LN2_F, bounded));
  const float small = FMA(POLYNOMIAL(exp_f, r) * r, r, r);
  const float half_scale = as_float((as_uint(rounded) + 126) << 23);  // The whole of 2^n may overflow.
  return COPYSIGN(n == 0 ? small : 2 * FMA(half_scale, small, half_scale - 0.5f), x);
}

// (e^x + sign e^-x) / 2 for x >= 0, by way of e^x / 4, which doesn't overflow before the result does.
HELPER float hyperbolic(float x, float sign) {
  const float quarter = exp2_of_product(x, M_LOG2E_F, LOG2E_F_LOW, -2);
  return FMA(quarter, 2.0f, sign / 8 * sfu_reciprocal(quarter));
}

BUILTIN float cosh(float x) { return hyperbolic(ABS(x), 1); }
BUILTIN float sinh(float x) {
  return ABS(x) < 1 ? ODD_POLYNOMIAL(sinh_f, x) : COPYSIGN(hyperbolic(ABS(x), -1), x);
}

BUILTIN float tanh(float x) {
  const float a = ABS(x);
  const float large = FMA(sfu_reciprocal(sfu_exp2(a * (2 * M_LOG2E_F)) + 1), -2.0f, 1.0f);
  return COPYSIGN(a < 0.6f ? ODD_POLYNOMIAL(tanh_f, a) : large, x);
}

BUILTIN float erf(float x) {
  const float a = ABS(x), bounded = a > 4 ? 4 : a;
  if (a < 1) return FMA(POLYNOMIAL(erf_f, x * x), x, x);
  return COPYSIGN(1 - sfu_exp2(bounded * POLYNOMIAL(erfc_f, bounded)), x);
}

BUILTIN float erfc(float x) { return erfc((double)x); }  // libclc's own flushes denormals.

// gamma(n + t) is gamma(1 + t), multiplied or divided by the numbers t + k between. Those are exact, and
// their product is kept in two parts, scaled so that it stays in range.
BUILTIN double tgamma(double x) {
  const double n = RINT(x), t = x - n;
  if (x == 0) return 1 / x;
  if (!(x < 172)) return x + INFINITY;
  if (x < 0 && (x == n || x == -INFINITY)) return NAN;
  if (x < -190) return fmod(floor(x), 2.0) == 0 ? 0.0 : -0.0;

  const double scale = ABS(x) > 100 ? 0x1p-500 : 1;
  double high = scale, low = 0;
  for (double k = fmin(n, 1.0); k < fmax(n, 1.0); ++k) {
    const double factor = t + k, product = high * factor;
    low = FMA(low, factor, FMA(high, factor, -product));
    high = product;
  }
  const double reciprocal = FMA(POLYNOMIAL(gamma_d, t), t, 1.0);
  return n > 0 ? (high + low) / reciprocal / scale : scale / ((high + low) * reciprocal);
}

BUILTIN float tgamma(float x) { return tgamma((double)x); }
