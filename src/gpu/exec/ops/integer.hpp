// Integer arithmetic. Inactive lanes are computed too, so no function may fault on any input.
#pragma once

#include <algorithm>

#include "exec/ops/lanewise.hpp"

namespace warpsim::exec::ops {

__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

inline u32 move(u32 a) { return a; }
inline u32 select(u32 a, u32 b, bool first) { return first ? a : b; }

inline u32 add(u32 a, u32 b) { return a + b; }
inline u32 sub(u32 a, u32 b) { return a - b; }
/// Control has a bit for each operand that is subtracted.
inline u32 add3(u32 a, u32 b, u32 c, Control negate) {
  const auto term = [negate](u32 value, unsigned bit) {
    // Flipping all bits and adding one negates.
    const u32 flip = -(negate.bits >> bit & 1);
    return (value ^ flip) - flip;
  };
  return term(a, 0) + term(b, 1) + term(c, 2);
}
inline i32 add_saturate(i32 a, i32 b) { return std::clamp<i64>(i64{a} + b, INT32_MIN, INT32_MAX); }
inline i32 sub_saturate(i32 a, i32 b) { return std::clamp<i64>(i64{a} - b, INT32_MIN, INT32_MAX); }

/// The high word is the carry out, 0 or 1, like the carry in.
inline Words add_carry(u32 a, u32 b, u32 carry) {
  const u32 sum = a + b;
  return {sum + carry, static_cast<u32>(sum < a) | static_cast<u32>(sum + carry < sum)};
}
/// As on the GPU, the carry is 0 for a borrow.
inline Words sub_borrow(u32 a, u32 b, u32 carry) { return add_carry(a, ~b, carry); }

// The shifts of these are below 32.
inline u32 shift_add(u32 a, u32 b, Control shift) { return (a << shift.bits) + b; }
inline u32 shift_right_add_s(i32 a, u32 b, Control shift) { return (a >> shift.bits) + b; }
inline u32 shift_right_add_u(u32 a, u32 b, Control shift) { return (a >> shift.bits) + b; }
/// The shift is from 1 to 31.
inline u32 funnel_add(u32 low, u32 high, u32 c, Control shift) {
  return (high << shift.bits | low >> (32 - shift.bits)) + c;
}

inline u32 mad(u32 a, u32 b, u32 c) { return a * b + c; }
inline u32 mul_sub(u32 a, u32 b, u32 c) { return a * b - c; }
inline i32 mul_high_s(i32 a, i32 b) { return i64{a} * b >> 32; }
inline u32 mul_high_u(u32 a, u32 b) { return u64{a} * b >> 32; }

inline Words add64(Words a, Words b) {
  const u32 low = a.low + b.low;
  return {low, a.high + b.high + static_cast<u32>(low < a.low)};
}
inline Words sub64(Words a, Words b) {
  return {a.low - b.low, a.high - b.high - static_cast<u32>(a.low < b.low)};
}
/// The shift is from 1 to 31.
inline Words shift_add64(Words a, Words b, Control shift) {
  return add64({a.low << shift.bits, a.high << shift.bits | a.low >> (32 - shift.bits)}, b);
}
inline Words mad_wide_s(i32 a, i32 b, Words c) {
  return add64({mad(a, b, 0), static_cast<u32>(mul_high_s(a, b))}, c);
}
inline Words mad_wide_u(u32 a, u32 b, Words c) { return add64({a * b, mul_high_u(a, b)}, c); }
inline i64 mul_high64_s(i64 a, i64 b) { return i128{a} * b >> 64; }
inline u64 mul_high64_u(u64 a, u64 b) { return u128{a} * b >> 64; }

// Division by zero gives all ones, as on the GPU. A double holds a 32-bit quotient exactly, and vectorises.
inline i32 div_s(i32 a, i32 b) {
  const bool odd = (b == 0) | (b == -1);
  const i32 quotient = static_cast<i32>(static_cast<double>(a) / (odd ? 1 : b));
  return b == 0 ? -1 : b == -1 ? static_cast<i32>(-static_cast<u32>(a)) : quotient;
}
inline u32 div_u(u32 a, u32 b) {
  const u32 quotient = static_cast<i32>(static_cast<double>(a) / std::max(b, 2U));
  return b == 0 ? ~0U : b == 1 ? a : quotient;
}
inline u32 rem_s(i32 a, i32 b) { return b == 0 ? ~0U : a - mad(div_s(a, b), b, 0); }
inline u32 rem_u(u32 a, u32 b) { return b == 0 ? ~0U : a - div_u(a, b) * b; }
inline i64 div64_s(i64 a, i64 b) {
  return b == 0 ? -1 : b == -1 ? static_cast<i64>(-static_cast<u64>(a)) : a / b;
}
inline u64 div64_u(u64 a, u64 b) { return b == 0 ? ~u64{0} : a / b; }
inline i64 rem64_s(i64 a, i64 b) { return b == 0 ? -1 : b == -1 ? 0 : a % b; }
inline u64 rem64_u(u64 a, u64 b) { return b == 0 ? ~u64{0} : a % b; }

inline i32 min_s(i32 a, i32 b) { return std::min(a, b); }
inline u32 min_u(u32 a, u32 b) { return std::min(a, b); }
inline i32 max_s(i32 a, i32 b) { return std::max(a, b); }
inline u32 max_u(u32 a, u32 b) { return std::max(a, b); }
/// The least of three values, or as Control's MinMaxFlags say.
inline u32 min_max3(u32 a, u32 b, u32 c, Control flags) {
  const auto all_if = [flags](MinMaxFlag flag) { return ones_if((flags.bits & flag) != 0); };
  // Flipping all bits reverses the unsigned order, and flipping the top one makes it the signed order.
  const u32 order = all_if(kGreatest) ^ (all_if(kSignedOrder) << 31);
  const u32 adds = all_if(kSumFirst);
  return std::min(std::min((a + (b & adds)) ^ order, (b + (a & adds)) ^ order), c ^ order) ^ order;
}
inline u32 absolute(i32 a) { return a < 0 ? -static_cast<u32>(a) : a; }
inline u32 distance_s(i32 a, i32 b) { return static_cast<u32>(std::max(a, b)) - std::min(a, b); }
inline u32 distance_u(u32 a, u32 b) { return std::max(a, b) - std::min(a, b); }

/// The sum of the products of four bytes. Control's bits 0 and 1 say that a's and b's are signed.
inline u32 dot4(u32 a, u32 b, u32 sum, Control is_signed) {
  const auto byte = [](u32 word, unsigned index, u32 has_sign) {
    const u32 sign = has_sign << 7;  // Flipping this bit and subtracting it extends the sign.
    return ((word >> 8 * index & 0xff) ^ sign) - sign;
  };
  for (unsigned i = 0; i < 4; ++i) sum += byte(a, i, is_signed.bits & 1) * byte(b, i, is_signed.bits >> 1);
  return sum;
}

}  // namespace warpsim::exec::ops
