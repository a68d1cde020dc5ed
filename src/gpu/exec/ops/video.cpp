#include "exec/ops/video.hpp"

namespace warpsim::exec::ops {
namespace {

__extension__ using Exact = __int128;

i64 field_of(u64 bytes, u32 first, u32 width, bool is_signed) {
  const u32 spare = 64 - (8U << width);
  const u64 top = bytes >> 8 * (first % 8) << spare;
  return is_signed ? static_cast<i64>(top) >> spare : static_cast<i64>(top >> spare);
}

Exact apply(Video video, u32 kind, Exact a, Exact b) {
  const auto distance =
      static_cast<int>((video.flags & Video::kWraps) != 0 ? b & 31 : std::min<Exact>(b, 32));
  switch (kind) {
    case Video::add: return a + b;
    case Video::sub: return a - b;
    case Video::distance: return a < b ? b - a : a - b;
    case Video::least: return std::min(a, b);
    case Video::greatest: return std::max(a, b);
    case Video::average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Video::left: return a << distance;
    case Video::right: return a >> distance;
    case Video::compare: return (video.flags & (a < b ? kLess : a == b ? kEqual : kGreater)) != 0 ? 1 : 0;
    default: return (video.flags & Video::kNegatesProduct) != 0 ? -a * b : a * b;
  }
}

u32 compute(Video video, u32 selectors, u64 sources, u32 c) {
  const u32 bits = 8U << video.result_width;
  const Exact addend = field_of(c, 0, 2, video.is_signed != 0);
  for (u32 place = 0; place < 4; ++place) {
    if ((video.written >> place & 1) == 0) continue;
    const u32 element = video.elements == 1 ? 0 : place;
    Exact value = apply(
        video, video.kind, field_of(sources, selectors >> 4 * element, video.a_width, video.a_is_signed != 0),
        field_of(sources, selectors >> (16 + 4 * element), video.b_width, video.b_is_signed != 0));
    if (video.kind == Video::mad) {
      value +=
          ((video.flags & Video::kNegatesAddend) != 0 ? -addend : addend) + (video.flags & Video::kPlusOne);
      value >>= video.scale;
    }
    const Exact lowest = video.is_signed != 0 ? -(Exact{1} << (bits - 1)) : 0;
    if (video.saturates != 0) value = std::clamp(value, lowest, lowest + (Exact{1} << bits) - 1);
    if (video.second != Video::none) {
      c = apply(video, video.second, value, field_of(c, 0, 2, video.is_signed != 0));
    } else {
      const u32 mask = ~0U >> (32 - bits) << place * bits;
      c = (c & ~mask) | (static_cast<u32>(value) << place * bits & mask);
    }
  }
  return c;
}

u32 nth_set_bit(u32 mask, u32 base, i32 count) {
  if (count == 0) return base < kWarpSize && has_lane(mask, base) ? base : ~0U;
  const i32 step = count > 0 ? 1 : -1;
  for (u32 bit = base; bit < kWarpSize; bit += step) {
    if (has_lane(mask, bit)) count -= step;
    if (count == 0) return bit;
  }
  return ~0U;
}

template <typename Function>
void map_three(Context& context, const Op& op, Mask lanes, Function function) {
  const Row &a = context.row(op.sources[0]), &b = context.row(op.sources[1]), &c = context.row(op.sources[2]);
  Row& result = context.row(op.results[0]);
  each_lane(lanes, [&](unsigned lane) { result[lane] = function(a[lane], b[lane], c[lane]); });
}

}  // namespace

void video(Context& context, const Op& op, Mask lanes) {
  map_three(context, op, lanes, [&](u32 a, u32 b, u32 c) {
    return compute(std::bit_cast<Video>(op.qualifiers.control), op.qualifiers.offset, join_words(a, b), c);
  });
}

void find_set_bit(Context& context, const Op& op, Mask lanes) { map_three(context, op, lanes, nth_set_bit); }

}  // namespace warpsim::exec::ops
