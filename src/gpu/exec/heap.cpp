#include "exec/heap.hpp"

#include <mutex>

namespace warpsim::exec {
namespace {

constexpr u64 kGranule = 16;

/// Its account is where the last search ended, and two bits for each granule: it is taken, and it begins a
/// block. A kernel may have overwritten any of that.
class Heap {
 public:
  Heap(std::byte* memory, u64 bytes)
      : words_(reinterpret_cast<u64*>(memory)),
        first_(heap_account_bytes(bytes) / kGranule),
        end_(bytes / kGranule) {}

  u64 allocate(u64 bytes) {
    const u64 length = std::max<u64>(bytes / kGranule + (bytes % kGranule != 0), 1);
    if (first_ >= end_) return 0;
    u64 start = find(std::clamp(words_[0], first_, end_), length);
    if (start == 0) start = find(first_, length);
    if (start == 0) return 0;
    for (u64 at = start; at < start + length; ++at) word(at, kTaken) |= bit(at);
    word(start, kBegins) |= bit(start);
    words_[0] = start + length;
    return start * kGranule;
  }

  /// Anything but a block's offset is ignored.
  void release(u64 offset) {
    u64 at = offset / kGranule;
    if (offset % kGranule != 0 || at < first_ || at >= end_ || !has(at, kBegins)) return;
    word(at, kBegins) &= ~bit(at);
    words_[0] = std::min(words_[0], at);
    for (; at < end_ && has(at, kTaken) && !has(at, kBegins); ++at) word(at, kTaken) &= ~bit(at);
  }

 private:
  enum Map : std::uint8_t { kTaken = 1, kBegins };

  static u64 bit(u64 granule) { return u64{1} << granule % 64; }
  u64& word(u64 granule, Map map) const { return words_[granule / 64 * 2 + map]; }
  bool has(u64 granule, Map map) const { return (word(granule, map) & bit(granule)) != 0; }

  /// The first of so many free granules from `start` on, or 0.
  u64 find(u64 start, u64 length) const {
    for (u64 at = start; start < end_ && length <= end_ - start;) {
      if (at >= start + length) return start;
      const u64 ahead = word(at, kTaken) >> at % 64;
      const bool is_taken = (ahead & 1) != 0;
      at += is_taken ? std::countr_one(ahead) : std::min<u64>(std::countr_zero(ahead), 64 - at % 64);
      if (is_taken) start = at;
    }
    return 0;
  }

  u64* words_;
  u64 first_, end_;  ///< In granules.
};

}  // namespace

u64 heap_account_bytes(u64 heap_bytes) { return kGranule * (1 + divide_up<u64>(heap_bytes / kGranule, 64)); }

void update_heap(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  each_lane(span.lanes, [&](unsigned lane) {
    const auto operand = [&](unsigned first) {
      return join_words((*operands[first])[lane], (*operands[first + 1])[lane]);
    };
    Heap heap(span.base + span.offset(lane), operand(2));
    if (kind == AtomicKind::release) return heap.release(operand(0));
    const u64 offset = heap.allocate(operand(0));
    if (results[0] == nullptr) return;
    (*results[0])[lane] = offset;
    (*results[1])[lane] = offset >> 32;
  });
}

}  // namespace warpsim::exec
