// Moves data between rows and host memory, for lanes whose bounds have been checked.
#pragma once

#include <algorithm>
#include <cstring>

#include "exec/access.hpp"

namespace warpsim::exec {

/// The rows of a value of up to 16 bytes.
using RowsOut = std::array<Row*, 4>;
/// A compare-and-swap of 16 bytes has four more, which lie after the last of these.
using RowsIn = std::array<const Row*, 4>;

/// The lanes of an access that lie in one block of host memory.
struct Span {
  Row offsets;  ///< From `base`, if scattered. Lanes that are not in the span have a readable offset too.
  std::byte* base;
  Mask lanes;
  u32 size;
  u32 word_stride;  ///< Between the words of one lane's value.
  Pattern pattern;  ///< A contiguous span has all 32 lanes.

  u32 offset(unsigned lane) const {
    if (pattern == Pattern::scattered) return offsets[lane];
    return pattern == Pattern::contiguous ? lane * size : 0;
  }
};

template <typename T>
inline T read_as(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
inline void write_as(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

namespace span_detail {

template <typename T, unsigned kWords>
inline void load(const Span& span, const RowsOut& rows) {
  for (unsigned word = 0; word < kWords; ++word) {
    const std::byte* from = span.base + std::size_t{word} * span.word_stride;
    if (span.pattern == Pattern::uniform) {
      fill(*rows[word], span.lanes, read_as<T>(from));
    } else if (span.pattern == Pattern::contiguous) {
      assign(*rows[word], kAllLanes,
             [&](std::size_t lane) { return read_as<T>(from + lane * kWords * sizeof(T)); });
    } else if (span.lanes == kAllLanes) {
      Row& row = *rows[word];
#pragma GCC unroll 32
      for (unsigned lane = 0; lane < kWarpSize; ++lane)
        row[lane] = static_cast<i32>(read_as<T>(from + span.offsets[lane]));
    } else {
      Row& row = *rows[word];
      each_lane(span.lanes,
                [&](unsigned lane) { row[lane] = static_cast<i32>(read_as<T>(from + span.offsets[lane])); });
    }
  }
}

template <typename T, unsigned kWords>
inline void store(const Span& span, const RowsIn& from) {
  const RowsIn rows = from;
  std::byte* const base = span.base;
  const auto put = [&rows](std::byte* to, std::size_t word_stride, unsigned lane) {
    for (unsigned word = 0; word < kWords; ++word) write_as<T>(to + word * word_stride, (*rows[word])[lane]);
  };
  if (span.pattern == Pattern::contiguous) {
    all_lanes([&](std::size_t lane) { put(base + lane * kWords * sizeof(T), 4, lane); });
  } else if (span.pattern == Pattern::uniform) {
    put(base, span.word_stride, kWarpSize - 1 - std::countl_zero(span.lanes));
  } else {
    const u32 word_stride = span.word_stride;
    each_lane(span.lanes, [&](unsigned lane) { put(base + span.offsets[lane], word_stride, lane); });
  }
}

}  // namespace span_detail

inline void load_span(const Span& span, bool is_signed, const RowsOut& rows) {
  using span_detail::load;
  switch (span.size) {
    case 4: return load<u32, 1>(span, rows);
    case 8: return load<u32, 2>(span, rows);
    case 16: return load<u32, 4>(span, rows);
    case 2: return is_signed ? load<std::int16_t, 1>(span, rows) : load<std::uint16_t, 1>(span, rows);
    default: return is_signed ? load<std::int8_t, 1>(span, rows) : load<std::uint8_t, 1>(span, rows);
  }
}

/// Of lanes that write the same place, the highest wins.
inline void store_span(const Span& span, const RowsIn& rows) {
  using span_detail::store;
  switch (span.size) {
    case 4: return store<u32, 1>(span, rows);
    case 8: return store<u32, 2>(span, rows);
    case 16: return store<u32, 4>(span, rows);
    case 2: return store<std::uint16_t, 1>(span, rows);
    default: return store<std::uint8_t, 1>(span, rows);
  }
}

/// As load_span and store_span, for 8 or 16 bytes that another host thread must see all or none of.
void load_whole(const Span& span, const RowsOut& rows);
void store_whole(const Span& span, const RowsIn& rows);

/// What an atomic operation other than compare_swap makes of a word.
u32 combine_words(AtomicKind kind, u32 old, u32 value);

/// Applies an atomic operation lane by lane. `operands` are the value's rows, then for compare_swap the new
/// value's. `results` are null if nothing wants the old values. `concurrent` if other host threads may be
/// here.
void update_span(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results,
                 bool concurrent);

}  // namespace warpsim::exec
