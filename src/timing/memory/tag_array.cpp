#include "timing/memory/tag_array.hpp"

namespace warpsim::timing {

void TagArray::reset(std::uint64_t bytes) {
  const std::uint64_t lines = std::max<std::uint64_t>(bytes / kLineBytes, 1);
  way_count_ = std::min<std::uint64_t>(max_ways_, lines);
  set_count_ = Divisor(lines / way_count_);
  ways_.assign(set_count_.value(), Ways{});
  sets_.assign(set_count_.value(), Set{});
}

TagArray::WriteBack TagArray::insert(Key key, Words words, bool dirty) {
  Ways& ways = ways_[key.set];
  Set& set = sets_[key.set];
  WriteBack write_back;
  unsigned way = search(ways.lines, key.line);
  if (way < set.filled) {
    replacement_->used(set.history, way, way_count_);
  } else {
    way = set.filled < way_count_ ? set.filled++ : replacement_->victim(set.history, way_count_);
    const std::uint32_t bursts = set.dirty >> 2 * way;
    write_back = {ways.lines[way], (bursts & 1) * 0xffff | (bursts >> 1 & 1) * 0xffff0000};
    ways.lines[way] = key.line;
    ways.valid[way] = 0;
    set.dirty &= ~(3U << 2 * way);
    replacement_->inserted(set.history, way, way_count_);
  }
  ways.valid[way] |= words;
  if (dirty) set.dirty |= (whole_bursts(words) >> 15 & 3) << 2 * way;
  return write_back;
}

void TagArray::invalidate(Key key, Words words) {
  Ways& ways = ways_[key.set];
  const unsigned way = search(ways.lines, key.line);
  if (way < way_count_) ways.valid[way] &= ~words;
}

}  // namespace warpsim::timing
