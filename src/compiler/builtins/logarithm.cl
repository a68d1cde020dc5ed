// Logarithms and powers.
#include "math.h"

// A positive finite number as mantissa * 2^exponent, with the mantissa between sqrt(1/2) and sqrt(2).
typedef struct {
  float mantissa;
  float exponent;
} Split;

HELPER Split split(float x) {
  const bool denormal = x < FLT_MIN;
  const uint bits = as_uint(denormal ? x * 0x1p24f : x);
  const int shifted_exponent = (bits - as_uint(M_SQRT1_2_F)) & 0xff800000;
  return (Split){as_float(bits - shifted_exponent),
                 FMA((float)shifted_exponent, 0x1p-23f, denormal ? -24.0f : 0.0f)};
}

HELPER float log1p_near_zero(float f) { return FMA(POLYNOMIAL(log_f, f) * f, f, f); }

// Any logarithm of x, given what it is if x is positive and finite.
HELPER float or_special(float x, float ordinary) {
  const float special = FMA(x, INFINITY, INFINITY);  // Infinity stays, and the rest become NaN.
  return x == 0 ? -INFINITY : as_uint(x) < as_uint(INFINITY) ? ordinary : special;
}

BUILTIN float log(float x) {
  if (__warpsim_relaxed_math()) return native_log(x);
  const Split s = split(x);
  return or_special(x, FMA(s.exponent, M_LN2_F, log1p_near_zero(s.mantissa - 1)));
}

BUILTIN float log2(float x) {
  if (__warpsim_relaxed_math()) return native_log2(x);
  const Split s = split(x);
  return or_special(x, FMA(log1p_near_zero(s.mantissa - 1), M_LOG2E_F, s.exponent));
}

BUILTIN float log10(float x) {
  const Split s = split(x);
  return or_special(x,
                    FMA(s.exponent, (float)(M_LN2 / M_LN10), log1p_near_zero(s.mantissa - 1) * M_LOG10E_F));
}

BUILTIN float log1p(float x) {
  const Split s = split(1 + x);
  // The mantissa less 1, but without the rounding of 1 + x while that matters.
  const float scale = power_of_two_f(-(int)s.exponent);
  const float f = s.exponent < 32 ? FMA(x, scale, scale - 1) : s.mantissa - 1;
  return x == 0 ? x : or_special(1 + x, FMA(s.exponent, M_LN2_F, log1p_near_zero(f)));
}

// The logarithm of the mantissa m is 2 atanh(u / 2), where u = 2 (m - 1) / (m + 1).
BUILTIN double log(double x) {
  if (__builtin_expect(!(x > 0 && x < INFINITY), false)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
  const bool denormal = x < DBL_MIN;
  const long bits = as_long(denormal ? x * 0x1p54 : x);
  const int exponent = ((int)(bits >> 32) - (int)(as_long(M_SQRT1_2) >> 32)) >> 20;
  const double m = as_double(bits - ((long)exponent << 52)), f = m - 1, e = exponent - (denormal ? 54 : 0);

  const double rough = __nvvm_rcp_approx_ftz_d(m + 1), error = FMA(rough, -(m + 1), 1.0);
  const double reciprocal = FMA(FMA(error, error, error), rough, rough);
  const double u = 2 * f * reciprocal, u_low = reciprocal * FMA(-u, f, 2 * (f - u));
  const double tail = FMA(POLYNOMIAL(atanh_d, u * u), u * u * u, FMA(e, LN2_D_LOW, u_low));
  return FMA(e, M_LN2, u + tail);
}

// x^(y + y_low) for a positive finite x and a finite y. The logarithm is found as above, but in two parts,
// since the result's exponent multiplies its error.
HELPER float ordinary_power(float x, float y, float y_low) {
  const Split s = split(x);
  const float f = s.mantissa - 1, reciprocal = sfu_reciprocal(s.mantissa + 1);
  const float u = 2 * f * reciprocal, u_low = reciprocal * FMA(-u, f, 2 * (f - u));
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

// The same for any x that isn't negative, and any y.
HELPER float positive_power(float x, float y, float y_low) {
  if (__builtin_expect(x > 0 && x < INFINITY && ABS(y) < INFINITY, true)) return ordinary_power(x, y, y_low);
  return y == 0 || x == 1 ? 1 : x != x || y != y ? NAN : (x > 1) == (y > 0) ? INFINITY : 0;
}

BUILTIN float pow(float x, float y) {
  const float magnitude = positive_power(ABS(x), y, 0);
  if (as_int(x) >= 0) return magnitude;
  if (y != trunc(y) && x != 0 && x != -INFINITY) return NAN;
  return ABS(FMA(trunc(y / 2), -2.0f, y)) == 1 ? -magnitude : magnitude;
}

BUILTIN float pown(float x, int n) {
  const float y = n, magnitude = positive_power(ABS(x), y, (float)(n - (long)y));
  return n & 1 ? COPYSIGN(magnitude, x) : magnitude;
}

BUILTIN float powr(float x, float y) {
  const bool undefined =
      !(x >= 0) || (y == 0 && (x == 0 || x == INFINITY)) || (x == 1 && !(ABS(y) < INFINITY));
  return undefined ? NAN : positive_power(ABS(x), y, 0);
}
