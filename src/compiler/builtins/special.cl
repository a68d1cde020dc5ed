// The error function and gamma.
#include "exponential.h"

BUILTIN float erf(float x) {
  const float a = ABS(x), bounded = a > 4 ? 4 : a;
  if (a < 1) return FMA(POLYNOMIAL(erf_f, x * x), x, x);
  return COPYSIGN(1 - sfu_exp2(bounded * POLYNOMIAL(erfc_f, bounded)), x);
}

BUILTIN double erf(double x) {
  return ABS(x) < 1 ? FMA(POLYNOMIAL(erf_d, x * x), x, x) : COPYSIGN(1 - erfc(ABS(x)), x);
}

BUILTIN float erfc(float x) {
  const float a = ABS(x) > 10.1f ? 10.1f : ABS(x), square = a * a, r = reciprocal(a + 2);
  const float scaled = POLYNOMIAL(scaled_erfc_f, (a - 2) * r) * r;
  const float tail =
      FMA(scaled, FMA(-a, a, square), scaled) * exp2_of_product(-square, M_LOG2E_F, LOG2E_F_LOW, 0);
  return x < 0 ? 2 - tail : tail;
}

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
  const double inverse = FMA(POLYNOMIAL(gamma_d, t), t, 1.0);
  return n > 0 ? (high + low) / inverse / scale : scale / ((high + low) * inverse);
}

BUILTIN float tgamma(float x) { return tgamma((double)x); }
