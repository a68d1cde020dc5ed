// Conversions. They round as the operation's modifiers have set the host to.
#pragma once

#include <cmath>
#include <limits>

#include "exec/ops/lanewise.hpp"

namespace warpsim::exec::ops {

// The absolute value keeps zero positive where the host converts unsigned values by subtracting a bias.
inline float s32_to_f32(i32 a) { return static_cast<float>(a); }
inline float u32_to_f32(u32 a) { return std::abs(static_cast<float>(a)); }
inline float s64_to_f32(i64 a) { return static_cast<float>(a); }
inline float u64_to_f32(u64 a) { return static_cast<float>(a); }
inline double s32_to_f64(i32 a) { return a; }
inline double u32_to_f64(u32 a) { return a; }
inline double s64_to_f64(i64 a) { return static_cast<double>(a); }
inline double u64_to_f64(u64 a) { return static_cast<double>(a); }

inline float round_f32(float a) { return std::nearbyint(a); }
inline double round_f64(double a) { return std::nearbyint(a); }

/// Saturates. A NaN gives 0 from a float to 32 bits, and otherwise only the top bit.
template <typename Integer, typename Real>
inline Integer to_integer(Real a) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Real kBeyond = Real{2} * static_cast<Real>(Limits::max() / 2 + 1);  // NOLINT(*-division)
  constexpr Integer kFromNan =
      sizeof(Integer) + sizeof(Real) == 8 ? 0 : Integer{1} << (sizeof(Integer) * 8 - 1);
  const Real whole = std::nearbyint(a);
  const bool fits = (whole >= static_cast<Real>(Limits::min())) & (whole < kBeyond);
  const Integer limit = a != a ? kFromNan : a > 0 ? Limits::max() : Limits::min();  // NOLINT(misc-*)
  const auto value = static_cast<Integer>(fits ? whole : 0);
  return fits ? value : limit;
}

inline i32 f32_to_s32(float a) { return to_integer<i32>(a); }
inline u32 f32_to_u32(float a) { return to_integer<u32>(a); }
inline i64 f32_to_s64(float a) { return to_integer<i64>(a); }
inline u64 f32_to_u64(float a) { return to_integer<u64>(a); }
inline i32 f64_to_s32(double a) { return to_integer<i32>(a); }
inline u32 f64_to_u32(double a) { return to_integer<u32>(a); }
inline i64 f64_to_s64(double a) { return to_integer<i64>(a); }
inline u64 f64_to_u64(double a) { return to_integer<u64>(a); }
inline double f32_to_f64(float a) { return a; }
inline float f64_to_f32(double a) { return static_cast<float>(a); }

}  // namespace warpsim::exec::ops
