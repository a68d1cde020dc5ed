// A warp's private memory, if that is large. The host holds only the rows that have been touched, since a
// full GPU has a quarter of a million work-items and most use little of a large array.
#pragma once

#include <vector>

#include "exec/span.hpp"

namespace warpsim::exec {

/// Up to this many bytes for each work-item, private memory is a plain array of rows.
inline constexpr u32 kLargestDenseStack = 512;

class SparseStack {
 public:
  /// Makes it all zero. Rows come `together` at a time, which is 1, 2 or 4: as many as the widest access has.
  void reset(u32 together);

  /// Takes a span whose offsets are those of a plain array, and makes it point to where the rows really are.
  /// It drops lanes whose access, being misaligned, straddles two sets of rows.
  void relocate(Span& span);

  /// Good until the next call of either.
  Row& row(u32 index);

  /// How compiled code finds the rows that exist. Good until the next call of any of the above.
  struct Tables {
    const u32 *pages = nullptr, *entries = nullptr;
    Row* rows = nullptr;
    u32 page_count = 0;
  };
  Tables tables() { return {pages_.data(), entries_.data(), rows_.data(), static_cast<u32>(pages_.size())}; }
  static constexpr u32 kPageEntries = 32, kAbsent = ~0U;

  bool operator==(const SparseStack&) const = default;

 private:
  /// Where a set of rows starts in `rows_`, by its number.
  u32 find(u32 number);

  u32 together_ = 1;
  std::vector<u32> pages_;    ///< Where each page of the table starts in
  std::vector<u32> entries_;  ///< this, which has what `find` returns.
  std::vector<Row> rows_;
};

}  // namespace warpsim::exec
