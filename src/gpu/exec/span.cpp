// What the atomic operations compute.
#include "exec/span.hpp"

#include <atomic>
#include <cmath>
#include <mutex>
#include <type_traits>

#include "exec/heap.hpp"
#include "exec/ops/half.hpp"
#include "exec/ops/modifiers.hpp"

namespace warpsim::exec {
namespace {

template <typename Word>
Word add_as_float(Word a, Word b) {
  using Real = std::conditional_t<sizeof(Word) == 8, double, float>;
  using Bits = std::conditional_t<sizeof(Word) == 8, u64, u32>;
  const ops::Words sum = ops::result_words(std::bit_cast<Real>(Bits{a}) + std::bit_cast<Real>(Bits{b}));
  return join_words(sum.low, sum.high);
}

u32 updated_halves(AtomicKind kind, u32 old, u32 value) {
  const bool is_brain_float = kind >= AtomicKind::add_bf16;
  const SmallFloat format = is_brain_float ? kBrainFloat : kHalf;
  if (kind == AtomicKind::add_f16 || kind == AtomicKind::add_bf16)
    return (is_brain_float ? ops::fma_bf16x2 : ops::fma_f16x2)(value, format.one() * 0x1'0001, old, {});
  const bool is_greater = kind == AtomicKind::max_f16 || kind == AtomicKind::max_bf16;
  return ops::extreme_halves(old, value, {half_control(format, is_greater ? kGreaterHalf : 0)});
}

template <typename Word>
Word updated(AtomicKind kind, Word old, Word value, Word replacement) {
  using Signed = std::make_signed_t<Word>;
  switch (kind) {
    case AtomicKind::add: return old + value;
    case AtomicKind::add_float: return add_as_float(old, value);
    case AtomicKind::add_float_flushed:
      return ops::flushed(add_as_float(ops::flushed(old), ops::flushed(value)));
    case AtomicKind::min_s: return std::min<Signed>(old, value);
    case AtomicKind::min_u: return std::min(old, value);
    case AtomicKind::max_s: return std::max<Signed>(old, value);
    case AtomicKind::max_u: return std::max(old, value);
    case AtomicKind::increment: return old >= value ? 0 : old + 1;
    case AtomicKind::decrement: return old == 0 || old > value ? value : old - 1;
    case AtomicKind::bit_and: return old & value;
    case AtomicKind::bit_or: return old | value;
    case AtomicKind::bit_xor: return old ^ value;
    case AtomicKind::exchange: return value;
    case AtomicKind::compare_swap: return old == value ? replacement : old;
    default: return updated_halves(kind, old, value);
  }
}

template <typename Word>
void update_words(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results,
                  bool concurrent) {
  constexpr unsigned kWords = (sizeof(Word) + 3) / 4;
  const auto operand = [&](unsigned index, unsigned lane) -> Word {
    return join_words((*operands[index * kWords])[lane], (*operands[index * kWords + kWords - 1])[lane]);
  };
  each_lane(span.lanes, [&](unsigned lane) {
    std::byte* place = span.base + span.offset(lane);
    const Word value = operand(0, lane);
    const Word replacement = kind == AtomicKind::compare_swap ? operand(1, lane) : 0;
    Word old;
    if (concurrent && reinterpret_cast<std::uintptr_t>(place) % sizeof(Word) == 0) {
      const std::atomic_ref<Word> word(*reinterpret_cast<Word*>(place));
      old = word.load(std::memory_order_relaxed);
      while (!word.compare_exchange_weak(old, updated(kind, old, value, replacement))) {
      }
    } else {
      old = read_as<Word>(place);
      write_as(place, updated(kind, old, value, replacement));
    }
    if (results[0] == nullptr) return;
    for (unsigned word = 0; word < kWords; ++word) (*results[word])[lane] = u64{old} >> (32 * word);
  });
}

/// An aligned move of either is one access on any x86-64 with AVX.
using Words2 [[gnu::vector_size(8), gnu::aligned(1), gnu::may_alias]] = u32;
using Words4 [[gnu::vector_size(16), gnu::aligned(1), gnu::may_alias]] = u32;

Words4 load_at_once(const std::byte* place, u32 size) {
  if (size == 16) return *reinterpret_cast<const volatile Words4*>(place);
  const Words2 words = *reinterpret_cast<const volatile Words2*>(place);
  return Words4{words[0], words[1]};
}

/// An exchange or a compare-and-swap.
void swap_16_bytes(const Span& span, bool compares, const RowsIn& operands, const RowsOut& results) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  each_lane(span.lanes, [&](unsigned lane) {
    std::byte* place = span.base + span.offset(lane);
    const Words4 old = load_at_once(place, 16);
    Words4 value{};
    bool is_expected = true;
    for (unsigned word = 0; word < 4; ++word) {
      is_expected &= old[word] == (*operands[word])[lane];
      value[word] = (compares ? operands[3][1 + word] : *operands[word])[lane];
    }
    if (is_expected || !compares) *reinterpret_cast<volatile Words4*>(place) = value;
    for (unsigned word = 0; word < 4 && results[0] != nullptr; ++word) (*results[word])[lane] = old[word];
  });
}

}  // namespace

void load_whole(const Span& span, const RowsOut& rows) {
  each_lane(span.lanes, [&](unsigned lane) {
    const Words4 words = load_at_once(span.base + span.offset(lane), span.size);
    for (unsigned word = 0; word < span.size / 4; ++word) (*rows[word])[lane] = words[word];
  });
}

void store_whole(const Span& span, const RowsIn& rows) {
  each_lane(span.lanes, [&](unsigned lane) {
    const auto word = [&](unsigned index) { return (*rows[index])[lane]; };
    std::byte* place = span.base + span.offset(lane);
    if (span.size == 16) {
      *reinterpret_cast<volatile Words4*>(place) = Words4{word(0), word(1), word(2), word(3)};
    } else {
      *reinterpret_cast<volatile Words2*>(place) = Words2{word(0), word(1)};
    }
  });
}

u32 combine_words(AtomicKind kind, u32 old, u32 value) { return updated<u32>(kind, old, value, 0); }

void update_span(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results,
                 bool concurrent) {
  if (uses_heap(kind)) return update_heap(span, kind, operands, results);
  if (span.size == 16 && (kind == AtomicKind::exchange || kind == AtomicKind::compare_swap))
    return swap_16_bytes(span, kind == AtomicKind::compare_swap, operands, results);
  if (span.size == 4) return update_words<u32>(span, kind, operands, results, concurrent);
  if (span.size == 2) return update_words<std::uint16_t>(span, kind, operands, results, concurrent);
  if (!is_for_each_word(kind)) return update_words<u64>(span, kind, operands, results, concurrent);
  // A result may have the row of a later word's operand.
  std::array<Row, 4> values;
  for (u32 word = 0; word < span.size / 4; ++word) values[word] = *operands[word];
  Span part = span;
  for (u32 word = 0; word < span.size / 4; ++word, part.base += 4)
    update_words<u32>(part, kind, {&values[word]}, {results[word]}, concurrent);
}

}  // namespace warpsim::exec
