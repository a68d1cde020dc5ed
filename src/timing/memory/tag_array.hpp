// Which words of which lines a set-associative cache holds. The data itself stays in device memory.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "timing/memory/packet.hpp"
#include "timing/policies/policies.hpp"

namespace warpsim::timing {

class TagArray {
 public:
  /// It holds nothing until `reset`.
  TagArray(unsigned ways, const std::string& replacement)
      : max_ways_(ways), replacement_(make_replacement(replacement)) {}

  /// Empties it, and gives it this capacity, or one line if that is more.
  void reset(std::uint64_t bytes);

  /// A line, and the number that chooses its set. A slice numbers its own lines without gaps for that.
  struct Key {
    Line line;
    std::uint32_t number;
  };
  /// What a line that was pushed out still has to write.
  struct WriteBack {
    Line line = 0;
    Words words = 0;
  };

  /// The words that are here. It counts as a use of the line.
  Words look_up(Key key) {
    Set& set = set_of(key);
    const unsigned way = set.find(key.line);
    if (way >= ways_) return 0;
    replacement_->used(set.history, way, ways_);
    return set.valid[way];
  }

  WriteBack insert(Key key, Words words, bool dirty = false);
  /// Drops these words of a line that is not dirty.
  void invalidate(Key key, Words words);

 private:
  struct Set {
    std::array<Line, kMaxWays> lines{};
    std::array<Words, kMaxWays> valid{};
    Replacement::History history = 0;
    std::uint32_t dirty = 0;  ///< Two bits for each way: its bursts.

    /// The first place of a value, or kMaxWays.
    static unsigned search(const std::array<std::uint32_t, kMaxWays>& values, std::uint32_t wanted);
    unsigned find(Line line) const { return search(lines, line); }
  };

  Set& set_of(Key key) { return sets_[hashed_remainder(key.number, set_count_)]; }

  unsigned max_ways_, ways_ = 0;
  std::uint32_t set_count_ = 0;
  std::vector<Set> sets_;
  std::unique_ptr<const Replacement> replacement_;
};

inline unsigned TagArray::Set::search(const std::array<std::uint32_t, kMaxWays>& values,
                                      std::uint32_t wanted) {
  // Written so that compilers compare many at once.
  static constexpr std::array<std::uint32_t, kMaxWays> kBits{1,   2,   4,    8,    16,   32,   64,    128,
                                                             256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  std::uint32_t found = 0;
  for (unsigned way = 0; way < kMaxWays; ++way)
    found |= kBits[way] & -static_cast<std::uint32_t>(values[way] == wanted);
  return std::countr_zero(found | 1U << kMaxWays);
}

}  // namespace warpsim::timing
