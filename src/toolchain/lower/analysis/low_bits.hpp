// In SSA form: what is known of the lowest bits of each word, and so of an address's alignment.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

class LowBits {
 public:
  /// Knows only those of literals.
  LowBits() = default;
  explicit LowBits(const Function& function);

  /// Whether the value plus the offset is a multiple of `size`, a power of two.
  bool is_aligned(Value value, i64 offset, u32 size) const {
    const Known known = of(value);
    return known.count >= static_cast<u32>(std::countr_zero(size)) && (known.bits + offset) % size == 0;
  }

 private:
  struct Known {
    u32 count = 0, bits = 0;
    bool operator==(const Known&) const = default;
  };
  /// The count of a register whose definition hasn't been looked at.
  static constexpr u32 kUnseen = 33;

  Known of(Value value) const {
    if (value.is_literal()) return {32, value.id};
    return value.is_reg() && value.id < known_.size() ? known_[value.id] : Known{};
  }
  static Known common(Known a, Known b);
  Known result_of(const Inst& inst) const;

  std::vector<Known> known_;
};

}  // namespace warpsim::lower
