// PTX's video instructions, which work on bytes and halves of words with more than 32 bits between steps. And
// fns, which is as rare.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec {

/// The `control` of a video operation. Its `offset` has four bits for each element of `a`, then from bit 16
/// for those of `b`: the element's first byte among the eight of both sources.
struct Video {
  enum Kind : std::uint8_t { add, sub, distance, least, greatest, average, left, right, mad, compare, none };
  enum Flag : std::uint8_t { kWraps = 1, kPlusOne = 1, kNegatesProduct = 2, kNegatesAddend = 4 };

  u32 kind : 4 = none;
  u32 second : 4 =
      none;  ///< What joins the result to `c`: add, least or greatest. With none, they are merged.
  u32 elements : 3 = 1;
  // The logarithms of their widths in bytes:
  u32 a_width : 2 = 2, b_width : 2 = 2, result_width : 2 = 2;
  u32 a_is_signed : 1 = 0, b_is_signed : 1 = 0, is_signed : 1 = 0;
  u32 saturates : 1 = 0;
  u32 written : 4 = 1;  ///< A bit for each place in the word that gets a result.
  u32 flags : 3 = 0;    ///< Or a comparison's relations.
  u32 scale : 4 = 0;    ///< By which a mad is shifted right.
};

namespace ops {

/// Sources: a, b and c.
[[gnu::noinline]] void video(Context& context, const Op& op, Mask lanes);
/// Sources: the mask, the bit to start from, and how many set bits to go up or down.
[[gnu::noinline]] void find_set_bit(Context& context, const Op& op, Mask lanes);

}  // namespace ops
}  // namespace warpsim::exec
