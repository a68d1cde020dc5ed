// The pieces that the math builtins are made of. Nothing in this library is contracted unless it says FMA.
#pragma once

#include "coefficients.h"
#include "common.h"

#define FMA __builtin_elementwise_fma
#define ABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define RINT __builtin_elementwise_rint

// Adding this rounds a small number to an integer, and leaves that in the sum's lowest bits.
#define ROUNDER_F 0x1.8p23f
#define ROUNDER_D 0x1.8p52

// Constants in two parts: the nearest number, and what that lacks.
#define LOG2E_F_LOW 0x1.4ae0c0p-26f
#define LN2_F_LOW -0x1.05c610p-29f
#define LN2_D_LOW 0x1.abc9e3b39803fp-56
#define LOG10_2_D 0x1.34413509f79ffp-2
#define LOG10_2_D_LOW -0x1.9dc1da994fd21p-59

#define DEFINE_HORNER(T)                                                                       \
  HELPER T horner(constant T* coefficients, int count, T x) {                                  \
    T sum = coefficients[count - 1];                                                           \
    _Pragma("unroll") for (int i = count - 2; i >= 0; --i) sum = FMA(sum, x, coefficients[i]); \
    return sum;                                                                                \
  }
DEFINE_HORNER(float)
DEFINE_HORNER(double)
#define POLYNOMIAL(coefficients, x) horner(coefficients, sizeof(coefficients) / sizeof(coefficients[0]), x)
// x + x^3 P(x^2), for a variable x.
#define ODD_POLYNOMIAL(coefficients, x) FMA(POLYNOMIAL(coefficients, x* x), x* x* x, x)

// One instruction of the special function unit each. Denormals count as zero.
HELPER float sfu_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
HELPER float sfu_reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }

// The same, but denormals count as zero only if the build's options say so.
#define APPROXIMATE(name, ...)                                             \
  (__warpsim_flush_denormals() ? __nvvm_##name##_approx_ftz_f(__VA_ARGS__) \
                               : __nvvm_##name##_approx_f(__VA_ARGS__))

// For a number that is not a denormal.
HELPER float normal_sqrt(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
HELPER double normal_sqrt(double x) { return sqrt(x); }

// Within 2 ulp over the whole range, whatever the build's options make of the operator.
HELPER float divide(float a, float b) {
  float quotient;
  __asm("div.full.f32 %0, %1, %2;" : "=f"(quotient) : "f"(a), "f"(b));
  return quotient;
}

HELPER double divide(double a, double b) { return a / b; }

// Within 1 ulp, if both it and x are normal numbers.
HELPER float reciprocal(float x) { return sfu_reciprocal(x); }
HELPER double reciprocal(double x) {
  const double rough = __nvvm_rcp_approx_ftz_d(x), error = FMA(rough, -x, 1.0);
  return FMA(FMA(error, error, error), rough, rough);
}

// Grows with |x|, and is greatest for NaN. Comparing these leaves the double-precision unit free.
HELPER int magnitude(double x) { return as_long(x) >> 32 & INT_MAX; }

// For an exponent of a normal number.
HELPER float power_of_two_f(int n) { return as_float((n + 127) << 23); }
HELPER double power_of_two_d(int n) { return as_double((long)(n + 1023) << 52); }
