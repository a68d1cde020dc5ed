// A cache's miss status holding registers: who waits for which words of which line.
#pragma once

#include <array>

#include "timing/memory/packet.hpp"
#include "timing/pool.hpp"

namespace warpsim::timing {

template <typename Waiter>
class MissTable {
 public:
  MissTable() { buckets_.fill(kEnd); }

  /// Makes someone wait for words. Returns those that nobody waited for yet, which the cache must ask for.
  Words add(Line line, Words words, const Waiter& waiter) {
    std::uint32_t& head = bucket(line);
    Words fresh = words;
    for (std::uint32_t at = head; at != kEnd && fresh != 0; at = entries_[at].next) {
      if (entries_[at].line == line) fresh &= ~entries_[at].words;
    }
    head = entries_.add({line, words, head, waiter});
    return fresh;
  }

  /// Words have arrived. Calls `satisfied(waiter)` for each that now has all, which must not add to the
  /// table.
  template <typename Satisfied>
  void fill(Line line, Words words, Satisfied satisfied) {
    for (std::uint32_t* link = &bucket(line); *link != kEnd;) {
      Entry& entry = entries_[*link];
      if (entry.line == line && (entry.words &= ~words) == 0) {
        satisfied(entry.waiter);
        entries_.remove(*link);
        *link = entry.next;
      } else {
        link = &entry.next;
      }
    }
  }

 private:
  static constexpr std::uint32_t kEnd = ~0U;
  struct Entry {
    Line line;
    Words words;
    std::uint32_t next;
    Waiter waiter;
  };

  std::uint32_t& bucket(Line line) { return buckets_[scatter(line, buckets_.size())]; }

  std::array<std::uint32_t, 512> buckets_;
  Pool<Entry> entries_;
};

}  // namespace warpsim::timing
