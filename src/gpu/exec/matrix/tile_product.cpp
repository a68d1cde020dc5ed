// The tensor core multiplies exactly, and doesn't normalise the products. It shifts them and the addend to
// the greatest of their exponents, drops the bits that fall off, and adds what is left without error. A sum
// of 32 bits is then cut short, and a half is rounded to nearest.
#include "exec/matrix/tile_product.hpp"

#include <cstring>

#include "exec/small_float.hpp"

// The loops are written for the compiler to vectorise, which it does once for each of these.
#define FOR_EACH_INSTRUCTION_SET [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]

namespace warpsim::exec {
namespace {

using Numbers = TileProduct::Numbers;

constexpr unsigned kTileRows = 16, kTileColumns = 8, kTileWords = 8, kSums = Numbers::kCount;
constexpr SmallFloat kSingle{8, 23};
/// Exponents that stand for zero, and for what is not finite, even after another is added to them.
constexpr i32 kOfZero = -1000, kOfInfinity = 3000;
/// Up to this exponent and down to its negative, a float holds each product that counts.
constexpr i32 kSafeExponent = 100;

constexpr unsigned place_in_b(unsigned column, unsigned word) {
  return word / 4 * kWarpSize + 4 * column + word % 4;
}

/// A block's line `g` and word `t` go to `to[t * stride + g]`.
[[gnu::always_inline]] inline void spread(const Row& block, u32* __restrict to, std::size_t stride) {
#pragma GCC unroll 1
  for (std::size_t g = 0; g < 8; ++g) {
    for (std::size_t t = 0; t < 4; ++t) to[t * stride + g] = block.lanes[4 * g + t];
  }
}

[[gnu::always_inline]] inline void collect(Row& block, const u32* __restrict from, std::size_t stride) {
#pragma GCC unroll 1
  for (std::size_t g = 0; g < 8; ++g) {
    for (std::size_t t = 0; t < 4; ++t) block.lanes[4 * g + t] = from[t * stride + g];
  }
}

/// The elements start `skipped` bits into each word.
[[gnu::always_inline]] inline void decode_floats(const u32* __restrict words, unsigned count,
                                                 Numbers& __restrict numbers, SmallFloat format,
                                                 unsigned skipped = 0) {
  for (unsigned plane = 0; plane < 32 / format.bits(); ++plane) {
    for (std::size_t i = 0; i < count; ++i) {
      const u32 bits = words[i] >> (skipped + plane * format.bits()), magnitude = bits & format.nan();
      numbers.values[plane][i] = widened(bits, format);
      numbers.exponents[plane][i] = exponent_of(bits, format) + (kOfZero & ones_if<i32>(magnitude == 0)) +
                                    (kOfInfinity & ones_if<i32>(magnitude >= format.infinity()));
    }
  }
}

FOR_EACH_INSTRUCTION_SET void decode(Element element, const u32* __restrict words, unsigned count,
                                     Numbers& __restrict numbers) {
  switch (element) {
    case Element::f16: return decode_floats(words, count, numbers, kHalf);
    case Element::bf16: return decode_floats(words, count, numbers, kBrainFloat);
    case Element::tf32: return decode_floats(words, count, numbers, kTensorFloat, 32 - kTensorFloat.bits());
    case Element::e4m3: return decode_floats(words, count, numbers, kE4m3);
    case Element::e5m2: return decode_floats(words, count, numbers, kE5m2);
    case Element::f32: return decode_floats(words, count, numbers, kSingle);
    case Element::b1: return;
    default: break;
  }
  const u32 bits = bits_of(element), mask = (1U << bits) - 1;
  const u32 sign = element == Element::s8 || element == Element::s4 ? 1U << (bits - 1) : 0;
  for (unsigned plane = 0; plane < 32 / bits; ++plane) {
    for (std::size_t i = 0; i < count; ++i)
      numbers.values[plane][i] =
          static_cast<float>(static_cast<i32>(((words[i] >> plane * bits & mask) ^ sign) - sign));
  }
}

/// Calls `visit(sum, row, column)` for each sum. `column` is the place in B where that starts.
template <typename Visit>
[[gnu::always_inline]] inline void each_sum(Visit visit) {
  for (std::size_t column = 0; column < kTileColumns; ++column) {
#pragma GCC unroll 1
    for (std::size_t row = 0; row < kTileRows; ++row) visit(column * kTileRows + row, row, 4 * column);
  }
}

/// How many bits below the greatest exponent count.
constexpr i32 fraction_kept(MatrixForm form) { return bits_of(form.a) == 8 ? 13 : 25; }

[[gnu::always_inline]] inline u32 to_single(double exact, MatrixForm form) {
  const auto near = static_cast<float>(exact);
  const u32 cut = std::bit_cast<u32>(near) + ones_if(std::abs(near) > std::abs(exact));
  return cut & ~0U << std::max(23 - fraction_kept(form), 0);
}

[[gnu::always_inline]] inline u32 to_half(double exact) {
  const u32 half = narrowed(rounded_to_odd(exact), kHalf);
  return half & ones_if(half != kHalf.sign());
}

/// One sum, whatever its exponents. `top` is the greatest.
[[gnu::noinline]] u32 sum_with_care(MatrixForm form, const Numbers& a, const Numbers& b, unsigned sum,
                                    float addend, i32 top) {
  constexpr i32 kLeastExponent = -133;
  const int shift = top > kOfInfinity / 2 ? 0 : fraction_kept(form) - std::max(top, kLeastExponent);
  double exact = std::trunc(std::ldexp(double{addend}, shift));
  for (unsigned plane = 0; plane < 32 / bits_of(form.a); ++plane) {
    for (unsigned word = 0; word < kTileWords; ++word) {
      const double product = double{a.values[plane][word * kTileRows + sum % kTileRows]} *
                             b.values[plane][place_in_b(sum / kTileRows, word)];
      exact += std::trunc(std::ldexp(product, shift));
    }
  }
  exact = std::ldexp(exact, -shift);
  if (form.sum == Element::f16) return to_half(exact);
  if (std::isnan(exact)) return kSingle.nan();
  if (std::abs(exact) >= 0x1p128) return kSingle.infinity() | (exact < 0 ? kSingle.sign() : 0);
  const u32 single = to_single(exact, form);
  return single == kSingle.sign() ? 0 : single;
}

[[gnu::always_inline]] inline void add_floats(MatrixForm form, const Numbers& a, const Numbers& b,
                                              u32* __restrict sums) {
  const unsigned planes = 32 / bits_of(form.a);
  Numbers addends;
  decode(form.sum, sums, kSums, addends);
  alignas(64) i32 tops[kSums];
  std::memcpy(tops, addends.exponents[0], sizeof tops);
  for (unsigned plane = 0; plane < planes; ++plane) {
    each_sum([&](std::size_t sum, std::size_t row, std::size_t column) {
      i32 top = tops[sum];
      for (std::size_t word = 0; word < kTileWords; ++word)
        top = std::max(top, a.exponents[plane][word * kTileRows + row] +
                                b.exponents[plane][column + place_in_b(0, word)]);
      tops[sum] = top;
    });
  }

  // Each term becomes an integer below 2^27, so 16 of them fit in a word. The addend may not.
  constexpr i32 kLeastOfHalves = -21;
  const i32 least = form.sum == Element::f16 ? kLeastOfHalves : -kSafeExponent, kept = fraction_kept(form);
  const auto is_unsafe = [&](std::size_t sum) {
    return (tops[sum] > kOfZero / 2) & (std::abs(tops[sum]) > kSafeExponent);
  };
  alignas(64) float scales[kSums];
  alignas(64) u32 totals[kSums];
  u32 any_unsafe = 0;
  for (std::size_t sum = 0; sum < kSums; ++sum) {
    scales[sum] =
        std::bit_cast<float>((127 + kept - std::min(std::max(tops[sum], least), kSafeExponent)) << 23);
    totals[sum] = 0;
    any_unsafe |= ones_if(is_unsafe(sum));
  }
  for (unsigned plane = 0; plane < planes; ++plane) {
    each_sum([&](std::size_t sum, std::size_t row, std::size_t column) {
      for (std::size_t word = 0; word < kTileWords; ++word) {
        const float product =
            a.values[plane][word * kTileRows + row] * b.values[plane][column + place_in_b(0, word)];
        totals[sum] += static_cast<i32>(product * scales[sum]);
      }
    });
  }

  const auto exact = [&](std::size_t sum) {
    const auto unit = std::bit_cast<float>((254U << 23) - std::bit_cast<u32>(scales[sum]));
    const auto addend = static_cast<i32>(addends.values[0][sum] * scales[sum]);
    return (static_cast<double>(static_cast<i32>(totals[sum])) + addend) * unit;
  };
  if (form.sum == Element::f16) {
    for (std::size_t sum = 0; sum < kSums; ++sum) sums[sum] = to_half(exact(sum));
  } else {
    for (std::size_t sum = 0; sum < kSums; ++sum) sums[sum] = to_single(exact(sum), form);
  }
  for (unsigned sum = 0; any_unsafe != 0 && sum < kSums; ++sum) {
    if (is_unsafe(sum)) sums[sum] = sum_with_care(form, a, b, sum, addends.values[0][sum], tops[sum]);
  }
}

/// The totals are far below 2^24, so floats hold them exactly.
[[gnu::always_inline]] inline void add_integers(MatrixForm form, const Numbers& a, const Numbers& b,
                                                u32* __restrict sums) {
  alignas(64) float totals[kSums] = {};
  for (unsigned plane = 0; plane < 32 / bits_of(form.a); ++plane) {
    each_sum([&](std::size_t sum, std::size_t row, std::size_t column) {
      for (std::size_t word = 0; word < kTileWords; ++word)
        totals[sum] +=
            a.values[plane][word * kTileRows + row] * b.values[plane][column + place_in_b(0, word)];
    });
  }
  const u32 saturates = ones_if(form.saturates != 0);
  for (std::size_t sum = 0; sum < kSums; ++sum) {
    const u32 old = sums[sum], more = static_cast<i32>(totals[sum]), wrapped = old + more;
    const u32 overflows = saturates & ones_if(((old ^ wrapped) & (more ^ wrapped)) >> 31 != 0);
    sums[sum] = (wrapped & ~overflows) | ((INT32_MAX + (old >> 31)) & overflows);
  }
}

FOR_EACH_INSTRUCTION_SET void add_product(MatrixForm form, const u32* a_words, const Numbers& a,
                                          const u32* b_words, Row* rows) {
  // A lane has two neighbouring sums in each half of the rows. Here they lie a column after another.
  alignas(64) u32 sums[kSums];
  const bool is_packed = form.sum == Element::f16;
  for (std::size_t half = 0; half < 2; ++half) {
    for (std::size_t next = 0; next < 2; ++next) {
      Row row = rows[is_packed ? half : 2 * half + next];
      all_lanes([&](unsigned lane) { row[lane] >>= is_packed ? 16 * next : 0; });
      spread(row, sums + next * kTileRows + 8 * half, std::size_t{2} * kTileRows);
    }
  }

  Numbers b;
  decode(form.b, b_words, kTileColumns * kTileWords, b);
  if (form.a == Element::b1) {
    each_sum([&](std::size_t sum, std::size_t row, std::size_t column) {
      for (std::size_t word = 0; word < kTileWords; ++word) {
        const u32 x = a_words[word * kTileRows + row], y = b_words[column + place_in_b(0, word)];
        sums[sum] += std::popcount(form.counts_differences != 0 ? x ^ y : x & y);
      }
    });
  } else if (form.sum == Element::s32) {
    add_integers(form, a, b, sums);
  } else {
    add_floats(form, a, b, sums);
  }

  for (std::size_t half = 0; half < 2; ++half) {
    Row first, second;
    collect(first, sums + 8 * half, std::size_t{2} * kTileRows);
    collect(second, sums + kTileRows + 8 * half, std::size_t{2} * kTileRows);
    if (is_packed) {
      all_lanes([&](unsigned lane) { rows[half][lane] = first[lane] | second[lane] << 16; });
    } else {
      rows[2 * half] = first;
      rows[2 * half + 1] = second;
    }
  }
}

FOR_EACH_INSTRUCTION_SET void prepare(MatrixForm form, const std::array<Row, 4>& blocks, u32* words,
                                      Numbers& numbers) {
  for (std::size_t block = 0; block < blocks.size(); ++block)
    spread(blocks[block], words + block / 2 * 4 * kTileRows + block % 2 * 8, kTileRows);
  if (form.negates != 0) {
    const u32 bits = bits_of(form.a), signs = UINT32_MAX / (UINT32_MAX >> (32 - bits)) << (bits - 1);
    for (std::size_t i = 0; i < Numbers::kCount; ++i) words[i] ^= signs;
  }
  decode(form.a, words, Numbers::kCount, numbers);
}

FOR_EACH_INSTRUCTION_SET void transpose_halves(const std::uint16_t* __restrict from,
                                               std::uint16_t* __restrict to) {
#pragma GCC unroll 1
  for (std::size_t line = 0; line < 8; ++line) {
    for (std::size_t place = 0; place < 8; ++place) to[8 * place + line] = from[8 * line + place];
  }
}

}  // namespace

TileProduct::TileProduct(MatrixForm form, const std::array<Row, 4>& a) : form_(form) {
  prepare(form, a, words_, a_);
}

void TileProduct::add(const std::array<Row, 2>& b, Row* sums) const {
  alignas(64) const auto words = std::bit_cast<std::array<u32, std::size_t{2} * kWarpSize>>(b);
  add_product(form_, words_, a_, words.data(), sums);
}

Row transposed(const Row& block) {
  using Halves = std::array<std::uint16_t, 64>;
  const auto from = std::bit_cast<Halves>(block);
  Halves to;
  transpose_halves(from.data(), to.data());
  return std::bit_cast<Row>(to);
}

}  // namespace warpsim::exec

#undef FOR_EACH_INSTRUCTION_SET
