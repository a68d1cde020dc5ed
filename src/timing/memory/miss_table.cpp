#include "timing/memory/miss_table.hpp"

#include <utility>

namespace warpsim::timing {

Words MissTable::add(Line line, Words words, Token token) {
  Waiter& latest = slots_[find(line)];
  if (latest.words == 0) {
    latest = {line, words, token};
    if (++used_ * 3 > slots_.size()) grow();
    return words;
  }
  Words fresh = words & ~latest.words;
  for (std::uint32_t at = latest.next; at != kEnd && fresh != 0; at = earlier_[at].next)
    fresh &= ~earlier_[at].words;
  latest = {line, words, token, earlier_.add(latest)};
  return fresh;
}

// Each later slot of the same run moves up, if a search for its line would pass the hole.
void MissTable::vacate(std::uint32_t slot) {
  const std::uint32_t mask = slots_.size() - 1;
  --used_;
  for (std::uint32_t later = after(slot); slots_[later].words != 0; later = after(later)) {
    const std::uint32_t start = scatter(slots_[later].line, slots_.size());
    if (((later - start) & mask) >= ((later - slot) & mask))
      slots_[std::exchange(slot, later)] = slots_[later];
  }
  slots_[slot] = {};
}

void MissTable::grow() {
  for (const Waiter& waiter : std::exchange(slots_, std::vector<Waiter>(slots_.size() * 2))) {
    if (waiter.words != 0) slots_[find(waiter.line)] = waiter;
  }
}

}  // namespace warpsim::timing
