// The floats of fewer than 32 bits, and the ways between them and 32-bit ones. Nothing here branches, so
// loops over lanes are vectorised.
#pragma once

#include <algorithm>
#include <cmath>

#include "exec/qualifiers.hpp"

namespace warpsim::exec {

struct SmallFloat {
  u32 exponent_bits, fraction_bits;

  constexpr u32 bits() const { return 1 + exponent_bits + fraction_bits; }
  constexpr u32 bias() const { return (1U << (exponent_bits - 1)) - 1; }
  constexpr u32 sign() const { return 1U << (bits() - 1); }
  constexpr u32 one() const { return bias() << fraction_bits; }
  /// The GPU's one encoding, which is also the mask of a value's magnitude.
  constexpr u32 nan() const { return sign() - 1; }
  /// The first magnitude that is not finite. The format with four bits of exponent has only its NaN there.
  constexpr u32 infinity() const {
    return nan() & ~(((1U << fraction_bits) - 1) & ones_if(exponent_bits != 4));
  }
};

inline constexpr SmallFloat kHalf{5, 10}, kBrainFloat{8, 7}, kTensorFloat{8, 10}, kE4m3{4, 3}, kE5m2{5, 2};

/// The `control` of an operation on small floats: a format, and these flags.
enum HalfFlag : std::uint16_t {
  kFlushHalves = 1,
  kSaturateHalves = 2,  ///< To [0, 1].
  kRectify = 4,         ///< What is negative becomes zero.
  kStayFinite = 8,
  kZeroIfFilled = 16,  ///< A factor that is kFilledHalf makes the result zero.
  kGreaterHalf = 32,
  kKeepNan = 64,
  kCombineSigns = 128,  ///< Magnitudes are compared, and the result has the sign of the sources' product.
};
/// What is done to a source of a multiply-add of halves, in this order.
enum HalfModifier : std::uint8_t { kTakeHighHalf = 1, kSpreadLowHalf = 2, kClearSigns = 4, kFlipSigns = 8 };
/// Where its control has them.
constexpr unsigned modifiers_place(unsigned source) { return 8 + 4 * source; }
inline constexpr u32 kHalfSigns = 0x8000'8000;

/// What a tensor copy puts in each 16 bits that lie outside the tensor, if it doesn't put zeros.
inline constexpr u32 kFilledHalf = 0x7ff7;

/// `kind` is a Rounding, or a set of Relations.
constexpr u32 half_control(SmallFloat format, u32 flags, u32 kind = 0) {
  return flags | kind << 16 | format.fraction_bits << 20 | format.exponent_bits << 24;
}
constexpr SmallFloat format_in(u32 control) { return {control >> 24, control >> 20 & 15}; }
constexpr u32 kind_in(u32 control) { return control >> 16 & 15; }

/// Of the value in a word's low bits. A denormal has that of the least normal number.
constexpr i32 exponent_of(u32 bits, SmallFloat format) {
  return static_cast<i32>(std::max((bits & format.nan()) >> format.fraction_bits, 1U) - format.bias());
}

/// The value in a word's low bits.
inline float widened(u32 bits, SmallFloat format) {
  const u32 magnitude = bits & format.nan(), sign = (bits & format.sign()) << (32 - format.bits());
  const u32 moved = magnitude << (23 - format.fraction_bits);
  if (format.exponent_bits == 8) return std::bit_cast<float>(sign | moved);
  // The host may be slow on denormal floats, so a denormal is converted as an integer.
  const auto least = std::bit_cast<float>((128 - format.bias() - format.fraction_bits) << 23);
  const u32 denormal = std::bit_cast<u32>(static_cast<float>(static_cast<i32>(magnitude)) * least);
  const u32 normal =
      (moved + ((127 - format.bias()) << 23)) | (ones_if(magnitude >= format.infinity()) & 0x7f80'0000);
  const u32 is_denormal = ones_if(magnitude >> format.fraction_bits == 0);
  return std::bit_cast<float>(sign | (denormal & is_denormal) | (normal & ~is_denormal));
}

inline u32 narrowed(float value, SmallFloat format, Rounding rounding = Rounding::nearest, u32 flags = 0) {
  constexpr u32 kInfinity = 0x7f80'0000;
  const u32 magnitude = std::bit_cast<u32>(value) & INT32_MAX;
  const u32 negative = ones_if(std::bit_cast<i32>(value) < 0);
  const i32 exponent = std::max<i32>(magnitude >> 23, 1), above_least = exponent - (128 - format.bias());
  const u32 significand = magnitude - ((exponent - 1) << 23);
  const u32 dropped = std::min<i32>(23 - format.fraction_bits - std::min(above_least, 0), 31);

  const u32 nearest = ones_if(rounding == Rounding::nearest);
  const u32 away =
      (ones_if(rounding == Rounding::up) & ~negative) | (ones_if(rounding == Rounding::down) & negative);
  const u32 almost_one = (1U << dropped) - 1;
  const u32 carry = (nearest & (almost_one / 2 + (significand >> dropped & 1))) | (away & almost_one);
  // The significand's leading one adds the last 1 to the exponent, or 2 if it was rounded up.
  const u32 rounded = (std::max(above_least, 0) << format.fraction_bits) + ((significand + carry) >> dropped);
  const u32 overflows =
      (nearest | away | ones_if(magnitude == kInfinity)) & ones_if((flags & kStayFinite) == 0);
  const u32 number = (std::min(rounded, format.infinity() - 1 - overflows) | (format.sign() & negative)) &
                     ~(negative & ones_if((flags & kRectify) != 0));
  const u32 is_nan = ones_if(magnitude > kInfinity);
  return (number & ~is_nan) | (format.nan() & is_nan);
}

/// Of `near + error`, where `near` is the float nearest to that: the one of its two neighbours that is odd,
/// unless it is exact. Narrowing that gives what narrowing the exact value would.
template <typename Real>
inline float rounded_to_odd(float near, Real error) {
  const u32 bits = std::bit_cast<u32>(near);
  const u32 below = ones_if(error < 0), above = ones_if(error > 0), negative = ones_if(bits >> 31 != 0);
  return std::bit_cast<float>((bits + ((below & ~negative) | (above & negative))) | ((below | above) & 1));
}

inline float rounded_to_odd(double exact) {
  const auto near = static_cast<float>(exact);
  return rounded_to_odd(near, exact - near);
}

}  // namespace warpsim::exec
