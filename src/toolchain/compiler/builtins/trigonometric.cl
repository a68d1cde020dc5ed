// Sine, cosine and tangent.
#include "math.h"

// An angle as rest + quadrant * pi/2, with the rest within about pi/4 of zero.
typedef struct {
  float rest;
  int quadrant;
} AngleF;

typedef struct {
  double rest;
  int quadrant;
} AngleD;

// pi/2 in three parts. All are positive, which keeps the sign of a zero.
static constant float half_pi_f[] = {0x1.921fb4p0f, 0x1.4442d0p-24f, 0x1.84698ap-48f};
static constant double half_pi_d[] = {M_PI_2, 0x1.1a62633145c06p-54, 0x1.c1cd129024e09p-107};

HELPER ulong bits_of_two_over_pi(uint first) {
  return two_over_pi[first / 64] << first % 64 | two_over_pi[first / 64 + 1] >> 1 >> (63 - first % 64);
}

// Payne and Hanek's reduction, for a large x. Its mantissa is multiplied by the 192 bits of 2/pi that follow
// those which only add whole turns, giving 2 bits of quadrant and then the fraction.
HELPER AngleD reduce_large(double x) {
  if (ABS(x) == INFINITY) return (AngleD){NAN, 0};
  const ulong mantissa = (as_ulong(x) & 0xfffffffffffff) | 1UL << 52;
  const uint first = (as_ulong(x) >> 52 & 0x7ff) - 1075 + 62;
  ulong high = 0, middle = 0, carry = 0;
#pragma nounroll  // This is rarely run, so it should be short and need few registers.
  for (uint at = first + 128; at + 64 != first; at -= 64) {
    const ulong bits = bits_of_two_over_pi(at);
    middle = high;
    high = mantissa * bits + carry;
    carry = mul_hi(mantissa, bits) + (high < carry);
  }
  const int quadrant = (high + (1UL << 61)) >> 62;
  const long fraction = high << 2 | middle >> 62;
  const double upper = fraction;
  const double lower = FMA((double)(middle << 2), 0x1p-64, (double)(fraction - convert_long_sat(upper)));
  const double rest = FMA(upper, half_pi_d[0], FMA(upper, half_pi_d[1], lower * half_pi_d[0])) * 0x1p-64;
  return x < 0 ? (AngleD){-rest, -quadrant} : (AngleD){rest, quadrant};
}

// The same with 96 bits, in words of 32. A kernel needs the registers of this path even if it never takes it.
HELPER AngleF reduce_large(float x) {
  if (ABS(x) == INFINITY) return (AngleF){NAN, 0};
  const uint mantissa = (as_uint(x) & 0x7fffff) | 1 << 23, first = (as_uint(x) >> 23 & 0xff) - 150 + 62;
  constant uint* words = (constant uint*)two_over_pi;
  ulong sum = 0;
  uint middle = 0;
#pragma nounroll
  for (uint at = first + 64; at + 32 != first; at -= 32) {
    const uint bits = words[at / 32 ^ 1] << at % 32 | words[(at / 32 + 1) ^ 1] >> 1 >> (31 - at % 32);
    middle = sum;
    sum = (ulong)mantissa * bits + (sum >> 32);
  }
  const int quadrant = ((uint)sum + (1 << 29)) >> 30;
  const float rest = (long)((sum << 32 | middle) << 2) * (M_PI_2 * 0x1p-64);
  return x < 0 ? (AngleF){-rest, -quadrant} : (AngleF){rest, quadrant};
}

// sine(angle, 1) is the cosine. The FMA that forms the cube makes +0 of -0, so that the sum keeps -0.
#define SINE(T, Angle, suffix, Bits, rounder, large)                                              \
  HELPER Angle reduce(T x) {                                                                      \
    if (__builtin_expect(ABS(x) >= large, false)) return reduce_large(x);                         \
    const T rounded = FMA(x, (T)M_2_PI, rounder), count = rounded - rounder;                      \
    _Pragma("unroll") for (int i = 0; i < 3; ++i) x = FMA(count, -half_pi##suffix[i], x);         \
    return (Angle){x, (int)as_##Bits(rounded)};                                                   \
  }                                                                                               \
  HELPER T sine(Angle angle, int more_quadrants) {                                                \
    const int quadrant = angle.quadrant + more_quadrants;                                         \
    const T x = angle.rest, square = x * x;                                                       \
    const T value = quadrant & 1 ? FMA(POLYNOMIAL(cos##suffix, square), square, (T)1)             \
                                 : FMA(POLYNOMIAL(sin##suffix, square), FMA(x, square, (T)0), x); \
    return quadrant & 2 ? -value : value;                                                         \
  }                                                                                               \
  HELPER T tangent(Angle angle) {                                                                 \
    const T x = angle.rest, square = x * x;                                                       \
    const T value = FMA(POLYNOMIAL(tan##suffix, square), square * x, x);                          \
    return angle.quadrant & 1 ? reciprocal(-value) : value;                                       \
  }
SINE(float, AngleF, _f, int, ROUNDER_F, 0x1p16f)
SINE(double, AngleD, _d, long, ROUNDER_D, 0x1p31)

BUILTIN float sin(float x) { return __warpsim_relaxed_math() ? native_sin(x) : sine(reduce(x), 0); }
BUILTIN float cos(float x) { return __warpsim_relaxed_math() ? native_cos(x) : sine(reduce(x), 1); }
BUILTIN double sin(double x) { return sine(reduce(x), 0); }
BUILTIN double cos(double x) { return sine(reduce(x), 1); }

BUILTIN float tan(float x) { return __warpsim_relaxed_math() ? native_tan(x) : tangent(reduce(x)); }
BUILTIN double tan(double x) { return tangent(reduce(x)); }

#define SINCOS(T, Angle, space)                                                      \
  BUILTIN T sincos(T x, space T* cosine) {                                           \
    if (sizeof(T) == 4 && __warpsim_relaxed_math()) return *cosine = cos(x), sin(x); \
    const Angle angle = reduce(x);                                                   \
    *cosine = sine(angle, 1);                                                        \
    return sine(angle, 0);                                                           \
  }

// From `even` on, every number is a whole number of turns.
#define HALF_TURNS(T, Angle, Bits, even)                                    \
  HELPER Angle reduce_half_turns(T x) {                                     \
    const T bounded = ABS(x) < even ? x : x * 0, count = RINT(2 * bounded); \
    return (Angle){FMA(count, (T) - 0.5, bounded) * (T)M_PI, (Bits)count};  \
  }                                                                         \
  BUILTIN T sinpi(T x) {                                                    \
    const T value = sine(reduce_half_turns(x), 0);                          \
    return value == 0 ? x * 0 : value;                                      \
  }                                                                         \
  BUILTIN T cospi(T x) { return sine(reduce_half_turns(x), 1) + 0; }        \
  SINCOS(T, Angle, private) SINCOS(T, Angle, global) SINCOS(T, Angle, local)
HALF_TURNS(float, AngleF, int, 0x1p24f)
HALF_TURNS(double, AngleD, long, 0x1p53)
