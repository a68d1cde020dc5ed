// Operations that compare, and logic on their predicates.
#pragma once

#include "exec/ops/bits.hpp"

namespace warpsim::exec::ops {

/// Whether the relation that two values have is one of the wanted ones. Written without branches.
inline bool holds(bool less, bool equal, bool greater, Control wanted) {
  const auto if_wanted = [wanted](u32 set, u32 relation) {
    return set & ones_if((wanted.bits & relation) != 0);
  };
  const u32 below = ones_if(less), same = ones_if(equal), above = ones_if(greater);
  return (if_wanted(below, kLess) | if_wanted(same, kEqual) | if_wanted(above, kGreater) |
          if_wanted(~(below | same | above), kUnordered)) != 0;
}

template <typename High>
inline bool compare_words(Words a, Words b, Control wanted) {
  const bool same_high = a.high == b.high;
  const bool less = (static_cast<High>(a.high) < static_cast<High>(b.high)) | (same_high & (a.low < b.low));
  const bool equal = same_high & (a.low == b.low);
  return holds(less, equal, !(less | equal), wanted);
}

inline bool compare_s32(i32 a, i32 b, Control wanted) { return holds(a < b, a == b, a > b, wanted); }
inline bool compare_u32(u32 a, u32 b, Control wanted) { return holds(a < b, a == b, a > b, wanted); }
inline bool compare_s64(Words a, Words b, Control wanted) { return compare_words<i32>(a, b, wanted); }
inline bool compare_u64(Words a, Words b, Control wanted) { return compare_words<u32>(a, b, wanted); }
/// Compares the bits that two words have in common with zero, as unsigned.
inline bool test_bits(u32 a, u32 b, Control wanted) { return compare_u32(a & b, 0, wanted); }
inline bool compare_f32(float a, float b, Control wanted) { return holds(a < b, a == b, a > b, wanted); }
inline bool compare_f64(double a, double b, Control wanted) { return holds(a < b, a == b, a > b, wanted); }

/// 1 if the relation is a wanted one, or else 0.
inline u32 set_f32(float a, float b, Control wanted) {
  return std::bit_cast<u32>(1.0F) & ones_if(compare_f32(a, b, wanted));
}

/// logic3 of three predicates.
inline void predicate_logic(Context& context, const Op& op, Mask lanes) {
  const auto source = [&](unsigned index) { return context.predicate(op.sources[index]); };
  context.set_predicate(op.results[0], lanes,
                        logic3(source(0), source(1), source(2), {op.qualifiers.control}));
}

}  // namespace warpsim::exec::ops
