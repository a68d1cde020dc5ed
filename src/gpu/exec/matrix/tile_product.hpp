// What a tensor core computes: 16 by 8 sums of products, each rounded as an H100 rounds it.
//
// Operands are rows as `mma.sync` lays them out. Each row of A or B is a block of 8 lines of 4 words, a line
// for each four lanes. A's blocks go down first and then along; B's lines are its columns.
#pragma once

#include "exec/matrix/form.hpp"

namespace warpsim::exec {

class TileProduct {
 public:
  /// Blocks that are missing are zero.
  TileProduct(MatrixForm form, const std::array<Row, 4>& a);

  /// Adds A * B to sums of 32 bits in four rows, or to pairs of halves in two.
  void add(const std::array<Row, 2>& b, Row* sums) const;

  /// Words taken apart. A word's first element is in the first plane, and so on.
  struct Numbers {
    static constexpr unsigned kCount = 128;
    alignas(64) float values[8][kCount];
    alignas(64) i32 exponents[4][kCount];
  };

 private:
  MatrixForm form_;
  alignas(64) u32 words_[Numbers::kCount];  ///< Of A, a column of words after another.
  Numbers a_;
};

/// Of a block of 8 by 8 halves.
Row transposed(const Row& block);

}  // namespace warpsim::exec
