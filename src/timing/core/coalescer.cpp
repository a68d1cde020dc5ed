#include "timing/core/coalescer.hpp"

namespace warpsim::timing {
namespace {

using exec::Access;
using exec::kWarpSize;
using exec::Mask;

constexpr unsigned kBanks = 32;

unsigned words_in(const Access& access) { return (access.size + 3U) / 4; }
unsigned bank_of(const Access& access, unsigned lane) { return access.low[lane] / 4 % kBanks; }
Line line_at(const Access& access, unsigned lane) { return line_of(access.address(lane)); }
Words words_at(const Access& access, unsigned lane) {
  return ((1U << words_in(access)) - 1) << bank_of(access, lane);
}

/// The most lines that have the same word. It counts for all 32 banks at once, with a mask for each binary
/// digit.
unsigned deepest_bank(std::span<const LineAccess> lines) {
  std::array<Words, 8> digits{};
  for (const LineAccess& line : lines) {
    Words carry = line.words;
    for (Words* digit = digits.data(); carry != 0; ++digit) carry &= ~(*digit ^= carry);
  }
  unsigned depth = 0;
  Words leaders = ~Words{0};
  for (unsigned digit = std::bit_width(lines.size()); digit-- > 0;) {
    if ((leaders & digits[digit]) == 0) continue;
    leaders &= digits[digit];
    depth |= 1U << digit;
  }
  return depth;
}

/// Whether each four neighbouring lanes have at most two addresses, so that one transfer serves twice the
/// lanes.
bool lanes_pair_up(const Access& access) {
  if (access.pattern == exec::Pattern::uniform) return true;
  for (unsigned first = 0; first < kWarpSize; first += 4) {
    const auto differs = [&](unsigned a, unsigned b) {
      return exec::has_lane(access.lanes, first + a) && exec::has_lane(access.lanes, first + b) &&
             access.low[first + a] != access.low[first + b];
    };
    if ((differs(0, 1) || differs(2, 3)) && (differs(0, 2) || differs(1, 3))) return false;
  }
  return true;
}

}  // namespace

std::span<const LineAccess> Coalescer::coalesce(const Access& access, Line stack) {
  count_ = 0;
  const unsigned first = exec::first_lane(access.lanes);
  if (access.space == exec::Space::stack) {
    const bool together = access.pattern == exec::Pattern::uniform;
    for (unsigned word = 0; word < words_in(access); ++word) {
      exec::each_lane(together ? 1U << first : access.lanes, [&](unsigned lane) {
        add(stack + access.low[lane] / 4 + word, together ? access.lanes : 1U << lane);
      });
    }
  } else if (access.pattern == exec::Pattern::uniform) {
    lines_[count_++] = {line_at(access, first), words_at(access, first)};
  } else if (access.pattern == exec::Pattern::contiguous && access.lanes == exec::kAllLanes) {
    add_run(access.address(0), access.size * kWarpSize);
  } else {
    LineAccess run{line_at(access, first), 0};
    exec::each_lane(access.lanes, [&](unsigned lane) {
      const Line line = line_at(access, lane);
      if (line != run.line) {
        add(run.line, run.words);
        run = {line, 0};
      }
      run.words |= words_at(access, lane);
    });
    add(run.line, run.words);
  }
  return {lines_.data(), count_};
}

void Coalescer::add_run(Address first, unsigned bytes) {
  const Address last = first + bytes - 1;
  for (Address line = first / kLineBytes; line <= last / kLineBytes; ++line) {
    lines_[count_++] = {static_cast<Line>(line), ~Words{0}};
  }
  lines_[0].words &= ~Words{0} << first / 4 % kBanks;
  lines_[count_ - 1].words &= ~Words{0} >> (kBanks - 1 - last / 4 % kBanks);
}

unsigned Coalescer::add(Line line, Words words) {
  const auto hash = [](Line key) { return key * 0x9e3779b1 >> 22; };
  std::uint8_t& hint = hints_[hash(line)];
  unsigned place = count_;
  if (hint < count_ && hash(lines_[hint].line) == hash(line)) {
    place = hint;
    while (place < count_ && lines_[place].line != line) ++place;
  } else {
    hint = count_;
  }
  if (place == count_) lines_[count_++] = {line, 0};
  lines_[place].words |= words;
  return place;
}

unsigned Coalescer::fewest_passes(const Access& access, bool is_load) {
  const unsigned words = words_in(access);
  return words > 1 && is_load && lanes_pair_up(access) ? words / 2 : words;
}

unsigned Coalescer::passes(const Access& access, bool is_load) const {
  const unsigned fewest = fewest_passes(access, is_load);
  if (count_ == 1) return fewest;
  if (fewest == 1 || access.pattern != exec::Pattern::scattered || access.space == exec::Space::stack) {
    return std::max(fewest, deepest_bank({lines_.data(), count_}));
  }
  // Wide accesses take the lanes in halves or quarters, and each of those has its own conflicts.
  const unsigned lanes_each = kWarpSize / fewest;
  unsigned total = 0;
  for (unsigned first = 0; first < kWarpSize; first += lanes_each) {
    std::array<LineAccess, kWarpSize / 2> part;
    std::size_t count = 0;
    exec::each_lane(access.lanes & ((1U << lanes_each) - 1) << first, [&](unsigned lane) {
      const Line line = line_at(access, lane);
      std::size_t place = count;
      while (place > 0 && part[place - 1].line != line) --place;
      if (place == 0) part[(place = ++count) - 1] = {line, 0};
      part[place - 1].words |= words_at(access, lane);
    });
    total += std::max(1U, deepest_bank({part.data(), count}));
  }
  return total;
}

unsigned Coalescer::atomic_operations(const Access& access, const LineAccess& line) const {
  const unsigned lanes = std::popcount(access.lanes);
  unsigned distinct = 0;
  for (unsigned place = 0; place < count_; ++place) distinct += std::popcount(lines_[place].words);
  if (distinct == lanes * words_in(access)) return count_sectors(line.words);

  std::array<std::uint8_t, kBanks> updates{};
  std::array<std::uint8_t, 4> steps{};
  const Mask here = exec::lanes_where(
      [&](unsigned lane) { return (access.low[lane] >> 7 | access.high[lane] << 25) == line.line; });
  exec::each_lane(access.lanes & here, [&](unsigned lane) {
    const unsigned word = bank_of(access, lane);
    steps[word / 8] = std::max(steps[word / 8], ++updates[word]);
  });
  return steps[0] + steps[1] + steps[2] + steps[3];
}

unsigned lanes_on_busiest_bank(const Access& access) {
  std::array<std::uint8_t, kBanks> lanes{};
  std::uint8_t most = 0;
  exec::each_lane(access.lanes,
                  [&](unsigned lane) { most = std::max(most, ++lanes[bank_of(access, lane)]); });
  return most;
}

}  // namespace warpsim::timing
