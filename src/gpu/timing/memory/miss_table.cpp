#include "timing/memory/miss_table.hpp"

namespace warpsim::timing {

Words MissTable::add(Line line, Words words, Token token) {
  const unsigned sectors = sectors_of_words(words);
  const Slot slot = find(line);
  if (!slot.exists()) {
    occupy(slot.home, line, {add_waiter({{token, sectors}, kEnd}), sectors});
    if (++used_ > 4 * bucket_count_) grow();
    return words;
  }
  Marked& head = head_of(slot);
  const unsigned asked = head.sectors();
  head = {add_waiter({{token, sectors}, head.number()}), asked | sectors};
  return words_of_sectors(sectors & ~asked);
}

inline std::uint32_t MissTable::add_waiter(Waiter waiter) {
  if (free_ == kEnd) [[unlikely]] {
    free_ = waiters_.size();
    waiters_.push_back({{}, kEnd});
  }
  return std::exchange(free_, std::exchange(waiters_[free_], waiter).next);
}

inline void MissTable::occupy(std::uint32_t home, Line line, Marked head) {
  for (; buckets_[home].used == (1U << kSlots) - 1; home = after(home)) ++buckets_[home].passed;
  Bucket& bucket = buckets_[home];
  const unsigned slot = std::countr_one(bucket.used);
  bucket.used |= bucket.used + 1;
  bucket.lines[slot] = line;
  bucket.heads[slot] = head;
}

[[gnu::noinline]] void MissTable::grow() {
  bucket_count_ += bucket_count_ / 2;
  for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(bucket_count_))) {
    for (unsigned slot = 0; slot < kSlots; ++slot) {
      if ((bucket.used >> slot & 1) != 0)
        occupy(home_of(bucket.lines[slot]), bucket.lines[slot], bucket.heads[slot]);
    }
  }
}

}  // namespace warpsim::timing
