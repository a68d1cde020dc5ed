// Logic, shifts and bit fields. A shift past the width is a shift by the width.
#pragma once

#include <algorithm>

#include "exec/ops/lanewise.hpp"

namespace warpsim::exec::ops {

inline u32 bit_and(u32 a, u32 b) { return a & b; }
inline u32 bit_or(u32 a, u32 b) { return a | b; }
inline u32 bit_xor(u32 a, u32 b) { return a ^ b; }

/// Any function of three bits: bit 4a + 2b + c of the table.
inline u32 logic3(u32 a, u32 b, u32 c, Control table) {
  // Each bit of `by` chooses between two. A negated bit of the table is that bit in every place.
  const auto pick = [](u32 by, u32 if_clear, u32 if_set) { return if_clear ^ (by & (if_clear ^ if_set)); };
  const auto by_c = [&](unsigned at) {
    return pick(c, -(table.bits >> at & 1), -(table.bits >> (at + 1) & 1));
  };
  return pick(a, pick(b, by_c(0), by_c(2)), pick(b, by_c(4), by_c(6)));
}

inline u32 shift_left(u32 a, u32 count) { return a << (count & 31) & ones_if(count < 32); }
inline u32 shift_right_u(u32 a, u32 count) { return a >> (count & 31) & ones_if(count < 32); }
inline i32 shift_right_s(i32 a, u32 count) { return a >> std::min(count, 31U); }

/// The high word of (high:low) shifted left, and the low word of it shifted right. Control masks the count.
inline u32 funnel_left(u32 low, u32 high, u32 count, Control keep) {
  count = std::min(count & keep.bits, 32U);
  return shift_left(high, count) | shift_right_u(low, 32 - count);
}
inline u32 funnel_right(u32 low, u32 high, u32 count, Control keep) {
  count = std::min(count & keep.bits, 32U);
  return shift_right_u(low, count) | shift_left(high, 32 - count);
}

inline u64 rotate_left64(u64 a, Control count) { return std::rotl(a, static_cast<int>(count.bits)); }
inline u64 shift_left64(u64 a, u32 count) { return a << (count & 63) & ones_if<u64>(count < 64); }
inline u64 shift_right64_u(u64 a, u32 count) { return a >> (count & 63) & ones_if<u64>(count < 64); }
inline i64 shift_right64_s(i64 a, u32 count) { return a >> std::min(count, 63U); }

/// From this many low bits, 1 to 32.
inline i32 sign_extend(u32 a, Control width) {
  return static_cast<i32>(a << (32 - width.bits)) >> (32 - width.bits);
}

// A field's start and length are taken modulo 256, and the field ends where the value does.
inline u32 extract_u(u32 a, u32 start, u32 length) {
  return shift_right_u(a, start & 0xff) & ~shift_left(~0U, length & 0xff);
}
inline u32 extract_s(i32 a, u32 start, u32 length) {
  const u32 above = shift_left(~0U, length & 0xff);
  const u32 sign = -(shift_right_s(a, (start & 0xff) + (length & 0xff) - 1) & 1U);
  return (length & 0xff) == 0 ? 0 : (shift_right_s(a, start & 0xff) & ~above) | (sign & above);
}
inline u32 insert(u32 field, u32 into, u32 start, u32 length) {
  const u32 place = shift_left(~shift_left(~0U, length & 0xff), start & 0xff);
  return (into & ~place) | (shift_left(field, start & 0xff) & place);
}
inline u64 extract64_u(u64 a, u32 start, u32 length) {
  return shift_right64_u(a, start & 0xff) & ~shift_left64(~u64{0}, length & 0xff);
}
inline u64 extract64_s(i64 a, u32 start, u32 length) {
  const u64 above = shift_left64(~u64{0}, length & 0xff);
  const u64 sign = -(shift_right64_s(a, (start & 0xff) + (length & 0xff) - 1) & u64{1});
  return (length & 0xff) == 0 ? 0 : (shift_right64_s(a, start & 0xff) & ~above) | (sign & above);
}
inline u64 insert64(u64 field, u64 into, u32 start, u32 length) {
  const u64 place = shift_left64(~shift_left64(~u64{0}, length & 0xff), start & 0xff);
  return (into & ~place) | (shift_left64(field, start & 0xff) & place);
}

/// Each of the selector's four low nibbles picks a byte of (b:a), or with its top bit that byte's sign.
inline u32 permute(u32 a, u32 b, u32 selector) {
  u32 result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const u32 nibble = selector >> 4 * i;
    const u32 byte = ((nibble & 4) != 0 ? b : a) >> (nibble & 3) * 8 & 0xff;
    result |= ((nibble & 8) != 0 ? -(byte >> 7) & 0xff : byte) << 8 * i;
  }
  return result;
}

inline u32 count_ones(u32 a) { return std::popcount(a); }
inline u32 leading_zeros(u32 a) { return std::countl_zero(a); }
/// Its place, counted from the top if the control is 31. All ones if there is none.
inline u32 highest_bit(u32 a, Control flip) {
  return ((31 - leading_zeros(a)) ^ flip.bits) | ones_if(a == 0);
}
inline u32 reverse_bits(u32 a) {
  const auto swap = [&a](u32 low, unsigned distance) { a = (a & low) << distance | (a >> distance & low); };
  swap(0x5555'5555, 1);
  swap(0x3333'3333, 2);
  swap(0x0f0f'0f0f, 4);
  swap(0x00ff'00ff, 8);
  swap(0x0000'ffff, 16);
  return a;
}

}  // namespace warpsim::exec::ops
