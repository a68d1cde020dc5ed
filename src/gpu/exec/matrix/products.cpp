// The handlers that multiply: they find a product's operands, in registers or in shared memory.
#include "exec/async/shared_bytes.hpp"
#include "exec/matrix/handlers.hpp"
#include "exec/matrix/tile_product.hpp"
#include "exec/observer.hpp"
#include "exec/ops/half.hpp"

namespace warpsim::exec::ops {
namespace {

using Slots = std::span<const Slot>;

/// Results may have the rows of any sources, so they are written last.
void write_results(Context& context, const Op& op, Mask lanes, const Row* rows) {
  for (const Slot slot : context.grid().program().results_of(op)) {
    Row& row = context.row(slot);
    lanes == kAllLanes ? void(row = *rows++) : blend(row, lanes, *rows++);
  }
}

/// Doubles are summed in order, by fused multiply-adds. They take two rows where a word takes one.
void multiply_doubles(Context& context, MatrixForm form, Slots sources, Row* sums) {
  const Slots a = sources, b = a.subspan(form.a_registers()), c = b.subspan(form.b_registers());
  const auto value = [&](Slots slots, std::size_t index, unsigned lane) {
    return std::bit_cast<double>(
        join_words(context.row(slots[2 * index])[lane], context.row(slots[2 * index + 1])[lane]));
  };
  for (std::size_t index = 0; index < c.size() / 2; ++index) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const unsigned column = lane % 4 * 2 + index % 2;
      double sum = value(c, index, lane);
      for (unsigned k = 0; k < form.depth(); ++k) {
        sum = std::fma(value(a, std::size_t{k} / 4 * 2 + index / 2, lane / 4 * 4 + k % 4),
                       value(b, k / 4, 4 * column + k % 4), sum);
      }
      const Words words = result_words(sum);
      sums[2 * index][lane] = words.low;
      sums[2 * index + 1][lane] = words.high;
    }
  }
}

/// Volta's shape, m8n8k4, of which lanes 0 to 3 and 16 to 19 have the first. An H100 does it with floats.
void multiply_fourfold(Context& context, MatrixForm form, Slots sources, Row* sums) {
  const auto half = [&](unsigned first, unsigned index, unsigned lane) {
    return widened(context.row(sources[first + index / 2])[lane] >> index % 2 * 16, kHalf);
  };
  const bool has_half_addends = sources.size() == 8, has_half_sums = form.sum == Element::f16;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const auto factor = [&](unsigned first, bool is_transposed, unsigned line, unsigned k) {
      const unsigned holders = (lane & 12) + line / 4 * 16;
      return is_transposed ? half(first, line % 4, holders + k) : half(first, k, holders + line % 4);
    };
    for (unsigned i = 0; i < 8; ++i) {
      const unsigned row = has_half_sums ? lane % 4 : (lane & 1) + (i & 2);
      const unsigned column = has_half_sums ? i : (i & 5) + (lane & 2);
      float sum = has_half_sums ? -0.0F : 0.0F;
      for (unsigned k = 0; k < 4; ++k) {
        sum = std::fma(factor(0, form.a_is_transposed != 0, row + lane / 16 * 4, k),
                       factor(2, form.b_is_transposed != 0, column, k), sum);
      }
      sum += has_half_addends ? half(4, column, (lane & ~3U) + row)
                              : std::bit_cast<float>(context.row(sources[4 + i])[lane]);
      if (has_half_sums) {
        sums[i / 2][lane] |= narrowed(sum, kHalf) << i % 2 * 16;
      } else {
        sums[i][lane] = result_words(sum).low;
      }
    }
  }
}

/// A matrix in shared memory, as its descriptor lays it out: in blocks of 8 lines of 16 bytes.
class SharedMatrix {
 public:
  SharedMatrix(Context& context, const Op& op, Mask lanes, Slots descriptor, bool is_transposed)
      : context_(context), op_(op), lane_(first_lane(lanes)), is_transposed_(is_transposed) {
    const u32 low = context.row(descriptor[0])[lane_], high = context.row(descriptor[1])[lane_];
    const auto bytes = [](u32 field) { return (field & 0x3fff) << 4; };
    start_ = bytes(low);
    leading_ = bytes(low >> 16);
    stride_ = bytes(high);
    pattern_start_ = (high >> 17 & 7) * 128;
    line_bytes_ = high >> 30 == 0 ? 16 : 256 >> (high >> 30);
  }

  /// The block of eight rows of A or columns of B, in one half of the depth.
  Row block(u32 outer, u32 half) const {
    const u32 side_by_side = line_bytes_ / 16;
    u32 address = start_ + outer * stride_ + half * (side_by_side == 1 ? leading_ : 16);
    if (is_transposed_ && side_by_side != 1)
      address = start_ + outer % side_by_side * 16 + outer / side_by_side * leading_ + half * stride_;
    Row lines;
    Observer* const observer = context_.warp().group->observer();
    for (std::size_t line = 0; line < 8; ++line, address += line_bytes_) {
      const u32 place = address ^ ((address - pattern_start_) >> 3 & (line_bytes_ - 16));
      const std::byte* from = find_shared(*context_.warp().group, place, 16);
      from != nullptr ? std::memcpy(&lines[4 * line], from, 16) : std::memset(&lines[4 * line], 0, 16);
      if (from == nullptr) report_outside(context_, op_, lane_, place);
      if (observer != nullptr) observer->product_reads(context_, op_, lane_, place);
    }
    return is_transposed_ ? transposed(lines) : lines;
  }

 private:
  Context& context_;
  const Op& op_;
  unsigned lane_;
  bool is_transposed_;
  u32 start_, leading_, stride_, pattern_start_, line_bytes_;
};

}  // namespace

void matrix_product(Context& context, const Op& op, Mask lanes) {
  const auto form = MatrixForm::of(op.qualifiers.control);
  const Slots sources = context.grid().program().sources_of(op);
  if (form.a == Element::f64 || form.is_fourfold != 0) {
    std::array<Row, 8> sums{};
    (form.is_fourfold != 0 ? multiply_fourfold : multiply_doubles)(context, form, sources, sums.data());
    return write_results(context, op, lanes, sums.data());
  }
  std::array<Row, 4> a, sums;
  std::array<Row, 2> b;
  auto source = sources.begin();
  const auto take = [&](std::span<Row> rows, u32 count) {
    for (u32 i = 0; i < rows.size(); ++i) rows[i] = i < count ? context.row(*source++) : Row{};
  };
  take(a, form.a_registers());
  take(b, form.b_registers());
  take(sums, form.sum_registers());
  TileProduct(form, a).add(b, sums.data());
  write_results(context, op, lanes, sums.data());
}

void group_product(Context& context, const Op& op, Mask lanes) {
  constexpr u32 kWarpsTogether = 4, kMostSums = 128;
  const auto form = MatrixForm::of(op.qualifiers.control);
  const Slots sources = context.grid().program().sources_of(op), addends = sources.last(form.sum_registers());
  std::array<Row, 4> a;
  const SharedMatrix shared_a(context, op, lanes, sources.subspan(3), form.a_is_transposed != 0);
  for (u32 i = 0; i < a.size(); ++i) {
    a[i] = form.a_is_in_registers != 0
               ? context.row(sources[3 + i])
               : shared_a.block(context.warp().index % kWarpsTogether * 2 + i % 2, i / 2);
  }
  std::array<Row, kMostSums> sums;
  const bool adds = has_lane(context.predicate(sources[0]), first_lane(lanes));
  for (u32 i = 0; i < addends.size(); ++i) sums[i] = adds ? context.row(addends[i]) : Row{};

  const TileProduct product(form, a);
  const SharedMatrix b(context, op, lanes, sources.subspan(1), form.b_is_transposed != 0);
  for (u32 tile = 0; tile < form.tiles; ++tile)
    product.add({b.block(tile, 0), b.block(tile, 1)}, &sums[tile * addends.size() / form.tiles]);
  write_results(context, op, lanes, sums.data());
}

}  // namespace warpsim::exec::ops
