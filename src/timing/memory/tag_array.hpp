// Which words of which lines a set-associative cache holds. The data itself stays in device memory.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "support/prefetch.hpp"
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

  struct Key {
    Line line;
    std::uint32_t set;
  };
  /// `number` chooses the set. It is the line, or for a slice its number among that slice's lines.
  Key key(Line line, std::uint32_t number) const { return {line, hashed_remainder(number, set_count_)}; }

  /// What a line that was pushed out still has to write.
  struct WriteBack {
    Line line = 0;
    Words words = 0;
  };

  /// The words that are here. It counts as a use of the line.
  Words look_up(Key key) {
    const Ways& ways = ways_[key.set];
    const unsigned way = search(ways.lines, key.line);
    if (way >= sets_[key.set].filled) return 0;
    replacement_->used(sets_[key.set].history, way, way_count_);
    return ways.valid[way];
  }

  /// With no words, it only gives the line a way.
  WriteBack insert(Key key, Words words, bool dirty = false);
  /// Drops these words of a line that is not dirty.
  void invalidate(Key key, Words words);

  void prefetch(Key key) const {
    warpsim::prefetch(&ways_[key.set]);
    warpsim::prefetch(&sets_[key.set]);
  }

 private:
  using ByWay = std::array<std::uint32_t, kMaxWays>;
  struct alignas(2 * kHostLineBytes) Ways {
    ByWay lines{}, valid{};
  };
  struct Set {
    Replacement::History history = 0;
    std::uint32_t dirty = 0;   ///< Two bits for each way: its bursts.
    std::uint32_t filled = 0;  ///< The ways from here on have never held a line.
  };

  /// The first place of a value, or kMaxWays. It is written so that compilers compare many at once.
  static unsigned search(const ByWay& values, std::uint32_t wanted) {
    static constexpr ByWay kBits{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    std::uint32_t found = 0;
    for (unsigned way = 0; way < kMaxWays; ++way)
      found |= kBits[way] & -static_cast<std::uint32_t>(values[way] == wanted);
    return std::countr_zero(found | 1U << kMaxWays);
  }

  unsigned max_ways_, way_count_ = 0;
  Divisor set_count_;
  std::vector<Ways> ways_;
  std::vector<Set> sets_;
  std::unique_ptr<const Replacement> replacement_;
};

}  // namespace warpsim::timing
