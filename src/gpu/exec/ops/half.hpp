// Arithmetic on pairs of 16-bit floats, and conversions of small floats. Control is a `half_control`.
#pragma once

#include "exec/ops/compare.hpp"
#include "exec/small_float.hpp"

namespace warpsim::exec::ops {

inline u32 ones_with(Control control, HalfFlag flag) { return ones_if((control.bits & flag) != 0); }

/// One half of a pair, as a source.
inline u32 half_at(u32 pair, unsigned shift, SmallFloat format, Control control) {
  const u32 half = pair >> shift & 0xffff;
  return half & ~(format.nan() & ones_with(control, kFlushHalves) & ones_if((half & format.infinity()) == 0));
}

/// Rounds to nearest. `Real` holds any product exactly.
template <typename Real>
inline u32 fma_half(u32 a, u32 b, u32 c, unsigned shift, SmallFloat format, Control control) {
  const u32 x = half_at(a, shift, format, control), y = half_at(b, shift, format, control);
  const Real product = Real{widened(x, format)} * widened(y, format);
  const Real addend = widened(half_at(c, shift, format, control), format);
  // Knuth's way to the error of a sum.
  const Real sum = product + addend, taken = sum - product,
             lost = (product - (sum - taken)) + (addend - taken);
  const auto near = static_cast<float>(sum);
  const float odd = rounded_to_odd(near, (sum - near) + lost);

  u32 half = narrowed(odd, format, Rounding::nearest, control.bits & kRectify);
  // Whether it is too small is decided by rounding it as if there were no denormals.
  half &= ~(format.nan() & ones_with(control, kFlushHalves) & ones_if(std::abs(odd) < 0x1p-14F - 0x1p-26F));
  const u32 saturates = ones_with(control, kSaturateHalves);
  half = (half & ~saturates) | (std::min(half, format.one()) & ones_if(odd > 0) & saturates);
  const bool is_filled = ((x & format.nan()) == kFilledHalf) | ((y & format.nan()) == kFilledHalf);
  return (half & ~(ones_with(control, kZeroIfFilled) & ones_if(is_filled))) << shift;
}

inline u32 modified_pair(u32 pair, unsigned source, Control control) {
  const auto has = [&](HalfModifier modifier) {
    return ones_if((control.bits >> modifiers_place(source) & modifier) != 0);
  };
  pair >>= 16 & has(kTakeHighHalf);
  const u32 spread = 16 & has(kSpreadLowHalf);
  pair = pair << spread | (pair & 0xffff);
  return (pair & ~(kHalfSigns & has(kClearSigns))) ^ (kHalfSigns & has(kFlipSigns));
}

template <typename Real>
inline u32 fma_pair(u32 a, u32 b, u32 c, SmallFloat format, Control control) {
  const u32 x = modified_pair(a, 0, control), y = modified_pair(b, 1, control),
            z = modified_pair(c, 2, control);
  return fma_half<Real>(x, y, z, 0, format, control) | fma_half<Real>(x, y, z, 16, format, control);
}

// Addition and multiplication are special cases of these two.
inline u32 fma_f16x2(u32 a, u32 b, u32 c, Control control) {
  return fma_pair<float>(a, b, c, kHalf, control);
}
inline u32 fma_bf16x2(u32 a, u32 b, u32 c, Control control) {
  return fma_pair<double>(a, b, c, kBrainFloat, control);
}

/// The lesser or the greater. A NaN loses to a number, and -0 is less than +0.
inline u32 extreme_halves(u32 a, u32 b, Control control) {
  const SmallFloat format = format_in(control.bits);
  const auto extreme = [&](unsigned shift) {
    const u32 signs = 0x8000 & ones_with(control, kCombineSigns);
    const u32 x = half_at(a, shift, format, control) & ~signs,
              y = half_at(b, shift, format, control) & ~signs;
    const auto rank = [&](u32 half) {
      return half ^ (0x8000 | (ones_if(half >= 0x8000) & 0x7fff)) ^ ones_with(control, kGreaterHalf);
    };
    const u32 x_nan = ones_if((x & 0x7fff) > format.infinity()),
              y_nan = ones_if((y & 0x7fff) > format.infinity());
    const u32 takes_x = (ones_if(rank(x) < rank(y)) | y_nan) & ~x_nan;
    const u32 is_nan = (x_nan & y_nan) | ((x_nan | y_nan) & ones_with(control, kKeepNan));
    const u32 number = (x & takes_x) | (y & ~takes_x) | ((a ^ b) >> shift & signs);
    return ((number & ~is_nan) | (0x7fff & is_nan)) << shift;
  };
  return extreme(0) | extreme(16);
}

/// Each half is that of `yes` if its relation is a wanted one, or else zero.
inline u32 compare_halves(u32 a, u32 b, u32 yes, Control control) {
  const SmallFloat format = format_in(control.bits);
  const auto compare = [&](unsigned shift) {
    const u32 x = half_at(a, shift, format, control), y = half_at(b, shift, format, control);
    const auto rank = [](u32 half) -> i32 {
      return ((half & 0x7fff) ^ ones_if(half >= 0x8000)) + (half >> 15);
    };
    const bool ordered = std::max(x & 0x7fff, y & 0x7fff) <= format.infinity();
    const bool wanted = holds(ordered & (rank(x) < rank(y)), ordered & (rank(x) == rank(y)),
                              ordered & (rank(x) > rank(y)), {kind_in(control.bits)});
    return (ones_if(wanted) & 0xffff) << shift;
  };
  return (compare(0) | compare(16)) & yes;
}

/// Their hyperbolic tangents if the control's kind is 1, or else two to their powers.
u32 function_of_halves(u32 pair, Control control);

/// The second goes to the low bits, and the first above it. Where only one fits, it is the second, at the
/// top.
inline u32 narrow_pair(float a, float b, Control control) {
  const SmallFloat format = format_in(control.bits);
  const auto rounding = static_cast<Rounding>(kind_in(control.bits));
  const u32 pair = narrowed(a, format, rounding, control.bits) << format.bits() |
                   narrowed(b, format, rounding, control.bits);
  return pair << (format.bits() > 16 ? 32 - format.bits() : 0);
}

inline u32 narrow_f64(double a, Control control) {
  return narrowed(rounded_to_odd(a), format_in(control.bits), static_cast<Rounding>(kind_in(control.bits)));
}

/// Control is where the half starts.
inline float f16_to_f32(u32 pair, Control shift) { return widened(pair >> shift.bits, kHalf); }

/// Two 8-bit floats to two halves. The control's kind says which half of the word they are in.
inline u32 widen_bytes(u32 word, Control control) {
  const u32 pair = word >> 16 * kind_in(control.bits);
  const u32 is_e4m3 = ones_if(format_in(control.bits).exponent_bits == kE4m3.exponent_bits);
  const auto half = [&](u32 byte) {
    const u32 bits = (std::bit_cast<u32>(widened(byte, kE4m3)) & is_e4m3) |
                     (std::bit_cast<u32>(widened(byte, kE5m2)) & ~is_e4m3);
    return narrowed(std::bit_cast<float>(bits), kHalf, Rounding::nearest, control.bits & kRectify);
  };
  return half(pair) | half(pair >> 8) << 16;
}

}  // namespace warpsim::exec::ops
