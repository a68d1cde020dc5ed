// Operations on a warp as a whole: who it is, and exchanges between its lanes.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

inline void special(Context& context, const Op& op, Mask lanes) {
  Row& result = context.row(op.results[0]);
  const Warp& warp = context.warp();
  const auto dimension = [&](Special x) { return op.qualifiers.control - static_cast<u32>(x); };
  switch (op.qualifiers.as<Special>()) {
    case Special::local_x:
    case Special::local_y:
    case Special::local_z:
      return blend(result, lanes, context.grid().local_id(warp.index, dimension(Special::local_x)));
    case Special::group_x:
    case Special::group_y:
    case Special::group_z: return fill(result, lanes, warp.group->id(dimension(Special::group_x)));
    case Special::cluster_x:
    case Special::cluster_y:
    case Special::cluster_z: {
      const unsigned d = dimension(Special::cluster_x);
      return fill(result, lanes, warp.group->id(d) / static_cast<u32>(context.grid().shape().cluster[d]));
    }
    case Special::rank: return fill(result, lanes, warp.group->rank());
    case Special::lane: return assign(result, lanes, [](unsigned lane) { return lane; });
    case Special::warp: return fill(result, lanes, warp.index);
    case Special::core: return fill(result, lanes, context.core);
    case Special::lanes_equal: return blend(result, lanes, kLaneBit);
    case Special::lanes_below: return assign(result, lanes, [](unsigned lane) { return kLaneBit[lane] - 1; });
    case Special::lanes_above:
      return assign(result, lanes, [](unsigned lane) { return ~(2 * kLaneBit[lane] - 1); });
  }
}

inline void clock(Context& context, const Op& op, Mask lanes) {
  fill(context.row(op.results[0]), lanes, context.clock);
  fill(context.row(op.results[1]), lanes, context.clock >> 32);
}

/// Sources: the value, the lane or distance, PTX's packed bounds, and the lanes that take part. Results: the
/// value, and whether in bounds.
inline void shuffle(Context& context, const Op& op, Mask lanes) {
  const Row values = context.row(op.sources[0]);
  const Row& which = context.row(op.sources[1]);
  const Row& bounds = context.row(op.sources[2]);
  const auto kind = op.qualifiers.as<ShuffleKind>();
  Row from;
  const Mask valid = lanes_where([&](unsigned lane) {
    const i32 self = lane;
    const i32 distance = which[lane] & 31;
    const i32 segment = bounds[lane] >> 8 & 31;
    const i32 bound = (self & segment) | (bounds[lane] & 31 & ~segment);
    const i32 other = kind == ShuffleKind::up          ? self - distance
                      : kind == ShuffleKind::down      ? self + distance
                      : kind == ShuffleKind::butterfly ? self ^ distance
                                                       : (self & segment) | (distance & ~segment);
    const bool inside = kind == ShuffleKind::up ? other >= bound : other <= bound;
    from[lane] = inside ? other : self;
    return inside;
  });
  assign(context.row(op.results[0]), lanes, [&](unsigned lane) { return values[from[lane]]; });
  context.set_predicate(op.results[1], lanes, valid);
}

/// Sources of vote and ballot: the predicate, and the lanes that take part.
inline void vote(Context& context, const Op& op, Mask lanes) {
  const Mask yes = context.predicate(op.sources[0]);
  const Row& members = context.row(op.sources[1]);
  const auto kind = op.qualifiers.as<VoteKind>();
  context.set_predicate(op.results[0], lanes, lanes_where([&](unsigned lane) {
                          const bool any = (members[lane] & lanes & yes) != 0;
                          const bool all = (members[lane] & lanes & ~yes) == 0;
                          return kind == VoteKind::any ? any : all | ((kind == VoteKind::same) & !any);
                        }));
}

inline void ballot(Context& context, const Op& op, Mask lanes) {
  const Mask yes = context.predicate(op.sources[0]) & lanes;
  const Row& members = context.row(op.sources[1]);
  assign(context.row(op.results[0]), lanes, [&](unsigned lane) { return yes & members[lane]; });
}

/// Sources: the value's two words, and the lanes that take part. Result: those of them that have this value.
/// Control is 1 if all that matters is whether that is all of them.
void match(Context& context, const Op& op, Mask lanes);
/// Sources: the value, and the lanes that take part. Control is the AtomicKind that combines their values.
void reduce(Context& context, const Op& op, Mask lanes);

/// Stands for instructions that the hardware needs and this machine doesn't: only its recipe matters.
inline void filler(Context&, const Op&, Mask) {}
/// Likewise, but for as long as its source and its DelayKind say.
inline void delay(Context&, const Op&, Mask) {}

}  // namespace warpsim::exec::ops
