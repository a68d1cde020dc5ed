// The shape and types of a product of matrices, which fill its operation's `control`.
#pragma once

#include "exec/lanes.hpp"

namespace warpsim::exec {

enum class Element : std::uint8_t { f16, bf16, tf32, e4m3, e5m2, f32, f64, s32, s8, u8, s4, u4, b1 };

constexpr u32 bits_of(Element element) {
  constexpr std::array<std::uint8_t, 13> kBits{16, 16, 32, 8, 8, 32, 64, 32, 8, 8, 4, 4, 1};
  return kBits[static_cast<unsigned>(element)];
}

/// One warp's part of D = A * B + C. A has 8 or 16 rows.
struct MatrixForm {
  Element a : 4 = {}, b : 4 = {}, sum : 4 = {};
  u32 tiles : 6 = 1;  ///< Of 8 columns.
  u32 words : 6 = 8;  ///< In a row of A.
  u32 has_8_rows : 1 = 0;
  u32 saturates : 1 = 0;
  u32 counts_differences : 1 = 0;  ///< Of single bits: their product is their exclusive or.
  u32 negates : 1 = 0;
  u32 a_is_in_registers : 1 = 0;
  /// In shared memory, neighbouring elements are in one column of A, or in one row of B.
  u32 a_is_transposed : 1 = 0, b_is_transposed : 1 = 0;
  u32 is_fourfold : 1 = 0;  ///< Each eight lanes have matrices of their own.

  static MatrixForm of(u32 control) { return std::bit_cast<MatrixForm>(control); }
  u32 control() const { return std::bit_cast<u32>(*this); }

  constexpr u32 rows() const { return has_8_rows != 0 ? 8 : 16; }
  constexpr u32 columns() const { return 8 * tiles; }
  constexpr u32 depth() const { return 32 * words / bits_of(a); }
  constexpr u32 multiplications() const { return rows() * columns() * depth() * (is_fourfold != 0 ? 4 : 1); }

  // In each lane:
  constexpr u32 a_registers() const { return rows() * words / kWarpSize; }
  constexpr u32 b_registers() const { return 8 * words / kWarpSize; }
  constexpr u32 sum_registers() const { return rows() * columns() * bits_of(sum) / 32 / kWarpSize; }
};

}  // namespace warpsim::exec
