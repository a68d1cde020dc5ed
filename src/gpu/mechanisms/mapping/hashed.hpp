// Deals memory out to the places in turn, and rotates each round by a hash, so that every stride uses them
// all.
//
// As on an H100, a slice or a channel is dealt eight blocks at once, from all over a region that it shares
// with most of the others. So neighbouring blocks have different places, which matters for a small, hot
// buffer, but a buffer of a few hundred KiB loads some places up to a quarter more than the mean.
#pragma once

#include "warpsim/addresses.hpp"

namespace warpsim::timing {

class HashedMapping final : public Mapping {
 public:
  static constexpr bool kSharesNothing = true;

  unsigned choose(Among among, std::uint32_t block, Divisor count) const override {
    constexpr unsigned kRoundsPerHash = 16;
    const std::uint32_t hand = deals_hands(among) ? find_hand(block, count).number : block;
    const std::uint32_t round = hand / count;
    return (hand - round * count.value() + round % kRoundsPerHash +
            scatter(round / kRoundsPerHash, count.value())) %
           count;
  }

  std::uint32_t rank(Among among, std::uint32_t block, Divisor count) const override {
    if (!deals_hands(among)) return block / count;
    const Hand hand = find_hand(block, count);
    return hand.number / count * kBlocksInHand + hand.place;
  }

 private:
  static constexpr unsigned kBlocksInHand = 8;
  struct Hand {
    std::uint32_t number;
    unsigned place;  ///< Of the block in it.
  };

  static bool deals_hands(Among among) { return among == Among::slices || among == Among::channels; }

  /// Four neighbouring blocks alternate between two hands, which makes two pairs. A region has a power of two
  /// of hands, and four rows with a pair for each.
  static Hand find_hand(std::uint32_t block, Divisor count) {
    const unsigned bits = count.exponent(), last = (1U << bits) - 1;
    const std::uint32_t pair = (block >> 2 << 1) | (block & 1), row = pair >> bits;
    // Its four rows give a hand an equal share of strides up to eight blocks, and they alternate between the
    // homes, which go by the parity of a pair's bits 3 and 4.
    const std::uint32_t even = row % 4 | ((pair >> 1 ^ row << 3) & 8);
    const std::uint32_t shuffled = pair ^ even ^ (scatter(row, last + 1) & ~0b1011U);
    return {row / 4 << bits | (shuffled & last), row % 4 * 2 + (block >> 1 & 1)};
  }
};

inline const Registration<HashedMapping> hashed(
    "hashed", "Rotated by a hash, so that every stride uses all the places");

}  // namespace warpsim::timing
