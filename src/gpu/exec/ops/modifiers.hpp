// What the GPU's floating-point units do for free around an operation. Keeping it here keeps the common case,
// which has none of it, short.
#pragma once

#include "exec/context.hpp"
#include "exec/float_environment.hpp"

namespace warpsim::exec::ops {

inline constexpr u32 kSignBit = 0x8000'0000, kExponentBits = 0x7f80'0000, kLeastNormal = 0x0080'0000;

inline bool has_modifiers(const Op& op) {
  const Qualifiers& qualifiers = op.qualifiers;
  return op.negate != 0 || op.absolute != 0 || qualifiers.rounding != Rounding::nearest ||
         qualifiers.flush_sources || qualifiers.flush_result || qualifiers.saturate;
}

inline u32 flushed(u32 bits) { return (bits & kExponentBits) == 0 ? bits & kSignBit : bits; }

inline u32 saturated(u32 bits) {
  const auto value = std::bit_cast<float>(bits);
  return std::bit_cast<u32>(value > 0 ? std::min(value, 1.0F) : 0.0F);
}

/// The GPU flushes what is still too small after rounding as if there were no denormals. The host may have
/// rounded such a product or quotient up to the least normal number: this makes those lanes zero.
void flush_rounded_up(Context& context, const Op& op, Mask lanes);
constexpr bool may_round_up(Opcode opcode) {
  return opcode == Opcode::mul_f32 || opcode == Opcode::fma_f32 || opcode == Opcode::div_f32;
}

inline void with_modifiers(Context& context, const Op& op, Mask lanes, Handler handler) {
  const Qualifiers& qualifiers = op.qualifiers;
  Op plain = op;
  const u32 changed = qualifiers.flush_sources ? (1U << op.source_count) - 1 : op.negate | op.absolute;
  each_lane(changed, [&](unsigned index) {
    if (op.sources[index].bank() == Slot::Bank::predicates) return;
    const Row& source = context.row(op.sources[index]);
    // Each moves this source's bit of a modifier to the sign's place.
    const u32 keep = ~(static_cast<u32>(op.absolute >> index) << 31);
    const u32 flip = static_cast<u32>(op.negate >> index) << 31;
    plain.sources[index] = Slot(Slot::Bank::scratch, 1 + index);
    Row& modified = context.row(plain.sources[index]);
    all_lanes([&](unsigned lane) { modified[lane] = (source[lane] & keep) ^ flip; });
    if (qualifiers.flush_sources) all_lanes([&](unsigned lane) { modified[lane] = flushed(modified[lane]); });
  });

  if (qualifiers.rounding == Rounding::nearest) {
    handler(context, plain, lanes);
  } else {
    const FloatEnvironment environment(qualifiers.rounding);
    handler(context, plain, lanes);
  }

  if (!qualifiers.flush_result && !qualifiers.saturate) return;
  Row& result = context.row(op.results[0]);
  if (qualifiers.flush_result && qualifiers.flush_sources) {
    const Mask least =
        lanes & lanes_where([&](unsigned lane) { return (result[lane] & ~kSignBit) == kLeastNormal; });
    if (least != 0) flush_rounded_up(context, plain, least);
  }
  if (qualifiers.flush_result) assign(result, lanes, [&](unsigned lane) { return flushed(result[lane]); });
  if (qualifiers.saturate) assign(result, lanes, [&](unsigned lane) { return saturated(result[lane]); });
}

}  // namespace warpsim::exec::ops
