#include "timing/memory/tag_array.hpp"

namespace warpsim::timing {

void TagArray::reset(std::uint64_t bytes) {
  const std::uint64_t lines = std::max<std::uint64_t>(bytes / kLineBytes, 1);
  ways_ = std::min<std::uint64_t>(max_ways_, lines);
  set_count_ = lines / ways_;
  sets_.assign(set_count_, Set{});
}

TagArray::WriteBack TagArray::insert(Key key, Words words, bool dirty) {
  Set& set = set_of(key);
  WriteBack write_back;
  unsigned way = set.find(key.line);
  if (way < ways_) {
    replacement_->used(set.history, way, ways_);
  } else {
    way = Set::search(set.valid, 0);
    if (way >= ways_) way = replacement_->victim(set.history, ways_);
    const std::uint32_t bursts = set.dirty >> 2 * way;
    write_back = {set.lines[way], (bursts & 1) * 0xffff | (bursts >> 1 & 1) * 0xffff0000};
    set.lines[way] = key.line;
    set.valid[way] = 0;
    set.dirty &= ~(3U << 2 * way);
    replacement_->inserted(set.history, way, ways_);
  }
  set.valid[way] |= words;
  if (dirty) set.dirty |= (whole_bursts(words) >> 15 & 3) << 2 * way;
  return write_back;
}

void TagArray::invalidate(Key key, Words words) {
  Set& set = set_of(key);
  const unsigned way = set.find(key.line);
  if (way < ways_) set.valid[way] &= ~words;
}

}  // namespace warpsim::timing
