// Finds the host memory behind an access, and checks its bounds. This is the only way from a kernel's address
// to a host pointer.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

/// Performs one lane's load, store or atomic on these bytes, whatever its address.
void access_lane(const Op& op, std::byte* place, unsigned lane, const RowsIn& data, const RowsOut& results);

/// Reports lanes whose access is out of bounds, and does for them what a GPU would tolerate. Bytes outside a
/// buffer read as zero and are not written, while those inside take part. The padding of shared memory can be
/// used. Lanes that reach another group's shared memory come here too, and are served (remote.hpp).
[[gnu::noinline]] void reject(Context& context, const Op& op, Mask lanes, const RowsIn& data);

/// Whether anything wants to hear of the accesses to global memory.
inline bool is_followed(const Context& context) {
  return context.usage != nullptr || context.grid().witness() != nullptr;
}
/// Tells them, before the bytes are touched. Whatever reaches global memory without `locate` calls this.
void announce(const Context& context, Address address, std::byte* host, u64 bytes, bool writes);
/// Likewise, for a part of `context.access`.
void announce(const Context& context, const Span& span);

/// Sets the access's lanes and space, and finds its pattern. Returns the bytes that it covers if it is simple
/// enough for one bounds check, or else 0.
inline u32 classify(Access& access, Space space, Mask lanes) {
  const unsigned first = first_lane(lanes);
  const u32 size = access.size;
  const u32 low = access.low[first];
  const u32 high = access.high[first];
  const u32 origin = low - first * size;
  u32 not_uniform = 0, not_contiguous = 0;
  all_lanes([&](unsigned lane) {
    const u32 active = ones_if(has_lane(lanes, lane));
    const u32 other_high = access.high[lane] ^ high;
    not_uniform |= active & (other_high | (access.low[lane] ^ low));
    not_contiguous |= active & (other_high | (access.low[lane] ^ (origin + lane * size)));
  });
  const bool wraps = origin > origin + kWarpSize * size;
  access.space = space;
  access.lanes = lanes;
  const bool is_uniform = not_uniform == 0, is_contiguous = not_contiguous == 0 && !wraps;
  access.pattern = is_uniform ? Pattern::uniform : is_contiguous ? Pattern::contiguous : Pattern::scattered;
  return is_uniform ? size : is_contiguous && lanes == kAllLanes ? size * kWarpSize : 0;
}

inline void begin_span(Span& span, std::byte* base, const Access& access, Pattern pattern) {
  span.base = base;
  span.lanes = access.lanes;
  span.size = access.size;
  span.word_stride = 4;
  span.pattern = pattern;
}

/// Gives the lanes outside a scattered span the offset of one inside.
inline void pad_offsets(Span& span) {
  if (span.lanes != kAllLanes) fill(span.offsets, ~span.lanes, span.offsets[first_lane(span.lanes)]);
}

// Each of the following calls `visit(span)` for what is in bounds, and returns the lanes that are not.

template <typename Visit>
inline Mask locate_global(const Context& context, u32 extent, Visit visit) {
  // Offsets are 31 bits, so a larger region is visited in parts.
  constexpr u64 kPart = u64{1} << 30;
  const Access& access = context.access;
  const AddressMap& memory = context.grid().memory();
  Mask missed = 0;
  Span span;
  for (Mask left = access.lanes; left != 0;) {
    const Address address = access.address(first_lane(left));
    const Region* region = memory.find(address, extent != 0 ? extent : access.size);
    if (region == nullptr) {
      if (extent == 0) missed |= kLaneBit[first_lane(left)];
      extent = 0;
      left &= ~missed;
      continue;
    }
    if (extent != 0) {
      begin_span(span, region->host + (address - region->address), access, access.pattern);
    } else {
      const u64 skipped = (address - region->address) & ~(kPart - 1);
      const u32 low = region->address + skipped;
      const u32 high = (region->address + skipped) >> 32;
      const u32 last = std::min(region->size - skipped - access.size, kPart);
      begin_span(span, region->host + skipped, access, Pattern::scattered);
      span.lanes = left & lanes_where([&](unsigned lane) {
                     span.offsets[lane] = access.low[lane] - low;
                     const u32 borrow = access.low[lane] < low;
                     return (access.high[lane] - borrow == high) & (span.offsets[lane] <= last);
                   });
      pad_offsets(span);
    }
    if (is_followed(context)) [[unlikely]]
      announce(context, span);
    visit(span);
    left &= ~span.lanes;
  }
  return missed;
}

template <typename Visit>
inline Mask locate_shared(const Context& context, u32 extent, Visit visit) {
  const Access& access = context.access;
  const u32 capacity = context.grid().shared_bytes();
  if (capacity < access.size) return access.lanes;
  std::byte* base = context.warp().group->shared();
  const u32 first = access.low[first_lane(access.lanes)] - kSharedStart;
  Span span;
  if (extent != 0 && u64{first} + extent <= capacity) {
    begin_span(span, base + first, access, access.pattern);
  } else {
    const u32 last = capacity - access.size;
    begin_span(span, base, access, Pattern::scattered);
    span.lanes &= lanes_where(
        [&](unsigned lane) { return (span.offsets[lane] = access.low[lane] - kSharedStart) <= last; });
  }
  if (span.lanes != 0) visit(span);
  return access.lanes & ~span.lanes;
}

/// An access that straddles two words can't be served from interleaved memory, and counts as out of bounds.
template <typename Visit>
inline Mask locate_stack(const Context& context, Visit visit) {
  const Access& access = context.access;
  const u32 capacity = context.grid().program().stack_bytes;
  if (capacity < access.size) return access.lanes;
  const u32 last = capacity - access.size;
  const u32 misaligned = std::min<u32>(access.size, 4) - 1;
  Span span;
  begin_span(span, reinterpret_cast<std::byte*>(context.warp().stack), access, Pattern::scattered);
  SparseStack* const sparse = context.warp().sparse_stack;
  const u32 first = access.low[0];
  if (span.lanes == kAllLanes && access.pattern == Pattern::uniform && access.size == 4 && first % 4 == 0 &&
      first <= last) {
    Row* const row = sparse != nullptr ? &sparse->row(first / 4) : context.warp().stack + first / 4;
    begin_span(span, reinterpret_cast<std::byte*>(row), access, Pattern::contiguous);
  } else {
    span.word_stride = sizeof(Row);
    span.lanes &= lanes_where([&](unsigned lane) {
      const u32 address = access.low[lane];
      // The word's row, the lane's place in that, and the byte.
      span.offsets[lane] = (address & ~3U) * kWarpSize + lane * 4 + (address & 3);
      return (address <= last) & ((address & misaligned) == 0);
    });
    if (sparse != nullptr) sparse->relocate(span);
  }
  if (span.lanes != 0) visit(span);
  return access.lanes & ~span.lanes;
}

/// Locates the addresses in `context.access`. A generic access is left describing its slowest space.
template <typename Visit>
inline Mask locate(Context& context, Space space, Mask lanes, Visit visit) {
  Access& access = context.access;
  Mask missed = 0;
  for (Mask left = lanes; left != 0; left &= ~access.lanes) {
    Space here = space;
    Mask part = left;
    if (space == Space::generic) {
      const Mask shared =
          left & lanes_where([&](unsigned lane) { return access.high[lane] == kSharedWindow; });
      const Mask stack = left & lanes_where([&](unsigned lane) { return access.high[lane] == kStackWindow; });
      here = shared != 0 ? Space::shared : stack != 0 ? Space::stack : Space::global;
      part = shared != 0 ? shared : stack != 0 ? stack : left;
    }
    const u32 extent = classify(access, here, part);
    missed |= here == Space::shared  ? locate_shared(context, extent, visit)
              : here == Space::stack ? locate_stack(context, visit)
                                     : locate_global(context, extent, visit);
  }
  return missed;
}

}  // namespace warpsim::exec::ops
