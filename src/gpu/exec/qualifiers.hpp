// What an operation needs beyond its opcode and operands.
#pragma once

#include <compare>

#include "exec/lanes.hpp"

namespace warpsim::exec {

/// `shared` is OpenCL's local memory, and `stack` its private memory. A `generic` address tells by its high
/// word. No operation names `cluster`: an access is found to be there if it reaches another group's `shared`.
enum class Space : std::uint8_t { global, constant, shared, stack, generic, cluster };
inline constexpr u32 kSharedWindow = 0x7ff0'0001;
inline constexpr u32 kStackWindow = 0x7ff0'0002;
/// Shared memory's first address. As on the GPU it is not 0, which a program would take for a null pointer.
inline constexpr u32 kSharedStart = 0x400;

constexpr unsigned address_words(Space space) {
  return space == Space::shared || space == Space::stack ? 1 : 2;
}

enum class Rounding : std::uint8_t { nearest, down, up, zero };

/// A comparison's `control` is the set of relations for which it holds.
enum Relation : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

/// How a comparison's result is combined with its last operand, a predicate.
enum class Combine : std::uint8_t { both, either, differ };

/// Flags in the `control` of min_max3. With kSumFirst, the first two operands count as one, their sum.
enum MinMaxFlag : std::uint8_t { kGreatest = 1, kSignedOrder = 2, kSumFirst = 4 };

enum class AtomicKind : std::uint8_t {
  add,
  add_float,
  add_float_flushed,  ///< Of 32 bits, with denormals as zero.
  min_s,
  min_u,
  max_s,
  max_u,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_swap,
  // On the whole heap: see heap.hpp.
  allocate,
  release,
  // On each 16 bits:
  add_f16,
  min_f16,
  max_f16,
  add_bf16,
  min_bf16,
  max_bf16,
};

constexpr bool uses_heap(AtomicKind kind) {
  return kind == AtomicKind::allocate || kind == AtomicKind::release;
}

/// Whether an access of more than a word is a vector, rather than one value.
constexpr bool is_for_each_word(AtomicKind kind) {
  return kind == AtomicKind::add_float_flushed || kind >= AtomicKind::add_f16;
}

/// Whether several can be done as one, in any order.
constexpr bool is_associative(AtomicKind kind) {
  return kind < AtomicKind::exchange && kind != AtomicKind::add_float &&
         kind != AtomicKind::add_float_flushed;
}

enum class Special : std::uint8_t {
  local_x,
  local_y,
  local_z,
  group_x,
  group_y,
  group_z,
  lane,
  warp,
  core,
  lanes_equal,
  lanes_below,
  lanes_above,
  cluster_x,
  cluster_y,
  cluster_z,
  rank,  ///< Of the group in its cluster.
};

/// The `control` of a barrier. One without sources is number 0, for the whole group. Else they are its
/// number, how many work-items take part (0 for all), and a vote for those that have a result.
enum class BarrierKind : std::uint8_t { sync, arrive, count, all, any, cluster_arrive, cluster_wait };
inline constexpr u32 kNamedBarriers = 16;

enum class ShuffleKind : std::uint8_t { up, down, butterfly, index };
enum class VoteKind : std::uint8_t { all, any, same };
/// What a delay stands for, and so what its source is.
enum class DelayKind : std::uint8_t {
  sleep,    ///< Nanoseconds.
  acquire,  ///< L1 is emptied, once the source has come.
  match,    ///< A turn for each different value,
  shuffle,  ///< or for each different mask of members.
  vote,
  reduce,
  swap,    ///< A loop of compare-and-swap, with a turn for each lane on the busiest bank.
  divide,  ///< A subroutine, if a lane has an unusual float in a source. Of a double, it is the high word.
  divide64,
  root,
};
enum class TrapKind : std::uint8_t { instruction, stack_overflow, assertion, bad_call };
/// The `control` of a print that is no printf.
inline constexpr u32 kFailedAssertion = 1;
enum class ImageQuery : std::uint8_t { width, height, depth, layers, channel_type, channel_order, level };

/// Flags in the `control` of the operations on images. With kObject, see ops/texture_object.hpp.
enum ImageFlag : std::uint16_t {
  kFloatCoordinates = 1,
  kRawTexels = 2,
  kObject = 1 << 3,
  kCubemap = 1 << 4,
  kGathers = 1 << 5,
  kClampsToEdge = 1 << 6,      ///< A surface's access that is outside it,
  kZeroOutside = 1 << 7,       ///< which otherwise is out of bounds.
  kAxis = 1 << 8,              ///< Times their number.
  kGatheredChannel = 1 << 10,  ///< Times its number.
};

/// What an access promises other work-items. Only a weak one can race, and `volatile` is relaxed.
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };

/// To whom an access or a fence makes its promise.
enum class Scope : std::uint8_t { group, device };

/// Where an access would have its data kept. It promises nothing.
enum class CacheHint : std::uint8_t {
  none,
  skip_l1,    ///< .cg and .cv
  streaming,  ///< .cs and .lu: the data is unlikely to be used again.
  bypass_l1,  ///< .cg of a copy, which promises less than that of a load.
};

struct Qualifiers {
  u32 control =
      0;  ///< The opcode's own: relations, a truth table, one of the kinds above, a branch's target...
  i32 offset = 0;  ///< Added to a memory address.

  Space space = Space::global;
  std::uint8_t size = 0;      ///< Bytes that each lane accesses: 1, 2, 4, 8 or 16.
  bool is_signed = false;     ///< How a load of 1 or 2 bytes is extended.
  bool is_invariant = false;  ///< Nothing writes the loaded memory during the launch.
  Ordering ordering = Ordering::weak;
  Scope scope = Scope::device;
  CacheHint cache_hint = CacheHint::none;
  bool may_spin = false;  ///< Of a branch: it closes a loop that may be waiting for another work-item.
  bool polls = false;     ///< Of such a branch: the loop could wait without a data race.
  bool waits_for_members = false;  ///< Its last source is a mask of the lanes that must do it together.

  Combine combine = Combine::both;
  Rounding rounding = Rounding::nearest;
  bool flush_sources = false;  ///< Denormal 32-bit floats count as zero.
  bool flush_result = false;
  bool saturate = false;  ///< A 32-bit float result is clamped to [0, 1].

  constexpr unsigned words() const { return (size + 3U) / 4; }
  /// Whether the access sees other cores' writes. If so, it bypasses L1 and keeps its place among the others.
  constexpr bool is_coherent() const {
    return ordering != Ordering::weak || cache_hint == CacheHint::skip_l1;
  }
  template <typename Kind>
  constexpr Kind as() const {
    return static_cast<Kind>(control);
  }
  auto operator<=>(const Qualifiers&) const = default;
};

}  // namespace warpsim::exec
