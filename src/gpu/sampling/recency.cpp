#include "sampling/recency.hpp"

#include <cmath>

#include "timing/dispatcher.hpp"
#include "timing/mechanisms.hpp"

namespace warpsim::sampling {
namespace {

using exec::Usage;
using Stamp = std::uint8_t;

constexpr std::uint64_t kSectorsPerEpoch = 1 << 16;
constexpr unsigned kSectorsPerLine = timing::kLineBytes / timing::kSectorBytes;
/// The table is read in pieces of so many stamps, most of which are passed over after one look.
constexpr unsigned kPiece = 256;

Stamp latest_in_piece(const Stamp* stamps) {
  Stamp latest = 0;
  for (unsigned place = 0; place < kPiece; ++place) latest = std::max(latest, stamps[place]);
  return latest;
}

/// From either side.
Stamp latest_use(const Stamp* piece) {
  return std::max(latest_in_piece(piece), latest_in_piece(piece + Usage::kPlaneBytes));
}

LineUse use_of(const Stamp* stamps, Stamp since) {
  LineUse use;
  for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
    use.sectors |= (stamps[sector] >= since) << sector;
    use.epoch = std::max(use.epoch, stamps[sector]);
  }
  return use;
}

/// A write takes the line from the other half of the GPU, so only later reads count there.
void list_line(timing::Line line, const Stamp* stamps, Stamp since, std::vector<LineUse>& uses) {
  LineUse write = use_of(stamps + Usage::kWrittenPlane * Usage::kPlaneBytes, since);
  const std::array reads{use_of(stamps, since), use_of(stamps + Usage::kPlaneBytes, since)};
  write.line = line;
  write.writes = true;
  write.side = reads[0].epoch != write.epoch && reads[1].epoch >= write.epoch;
  if (write.sectors != 0) uses.push_back(write);
  for (const std::uint8_t side : {0, 1}) {
    const LineUse& read = reads[side];
    const bool is_the_write =
        side == write.side && read.epoch == write.epoch && read.sectors == write.sectors;
    if (read.sectors != 0 && read.epoch >= write.epoch && !is_the_write)
      uses.push_back({line, read.sectors, side, false, read.epoch});
  }
}

/// Sorts them by counting, and leaves out the earliest. The writes of an epoch are spread among its reads, as
/// they most likely were. Otherwise L2 would write back in bursts.
std::vector<LineUse> latest_in_order(std::span<const LineUse> uses, std::size_t most) {
  struct Epoch {
    std::int64_t first = 0, reads = 0, writes = 0, reads_placed = 0, writes_placed = 0;
  };
  std::vector<LineUse> sorted(std::min(uses.size(), most));
  std::array<Epoch, 256> epochs{};
  for (const LineUse& use : uses) ++(use.writes ? epochs[use.epoch].writes : epochs[use.epoch].reads);
  std::int64_t next = std::ssize(sorted) - std::ssize(uses);
  for (Epoch& epoch : epochs) epoch.first = std::exchange(next, next + epoch.reads + epoch.writes);
  for (const LineUse& use : uses) {
    auto& [first, reads, writes, reads_placed, writes_placed] = epochs[use.epoch];
    // Each goes by its number over the count of its kind. Of two that are level, the write is first.
    const std::int64_t number = use.writes ? writes_placed++ : reads_placed++;
    const std::int64_t others =
        use.writes ? (number * reads + writes - 1) / writes : std::min(number * writes / reads + 1, writes);
    if (const std::int64_t place = first + number + others; place >= 0) sorted[place] = use;
  }
  return sorted;
}

timing::Packet request_for(const LineUse& use) {
  timing::Packet request{.line = use.line, .core = use.side};
  for (unsigned sector = 0; sector < kSectorsPerLine; ++sector)
    request.words |= (use.sectors >> sector & 1) * (0xffU << 8 * sector);
  request.kind = use.writes ? timing::Packet::Kind::write : timing::Packet::Kind::read;
  request.purpose = use.writes ? timing::CacheAccess::Kind::store : timing::CacheAccess::Kind::load;
  return request;
}

bool holds_nearly_all(timing::MemorySystem& memory, std::span<const LineUse> uses) {
  constexpr std::size_t kTried = 512, kMostAbsent = kTried / 8;
  std::size_t absent = 0;
  for (std::size_t tried = 0; tried < kTried && !uses.empty(); ++tried)
    absent += !memory.holds(request_for(uses[timing::scatter(tried, uses.size())]));
  return absent <= kMostAbsent;
}

}  // namespace

std::vector<std::uint8_t> sides_in_turn(const config::Config& config, std::uint64_t groups) {
  const std::vector<unsigned> cores = timing::cores_in_turn(config), held(cores.size());
  const std::vector<std::uint8_t> has_room(cores.size(), 1);
  const auto placement = timing::make_mechanism<timing::Placement>(config, "round_robin");
  std::vector<std::uint8_t> sides(groups);
  for (std::uint64_t group = 0; group < groups; ++group)
    sides[group] = cores[placement->choose({has_room, held, cores, 0, group, groups, 1, 0})] % 2;
  return sides;
}

void warm(timing::MemorySystem& memory, std::span<const LineUse> uses, std::uint64_t l2_bytes,
          double on_both_sides) {
  constexpr unsigned kShares = 256;
  constexpr std::size_t kAtOnce = 256;
  memory.absorb_transfers();
  uses = uses.last(std::min(uses.size(), lasting_uses(l2_bytes)));
  // Groups that ran side by side have used their lines in another order than these. So where an earlier trial
  // has left nearly all of them, its order is kept.
  const bool keeps_order = holds_nearly_all(memory, uses);
  std::vector<timing::Packet> requests;
  for (const LineUse& use : uses) {
    const timing::Packet request = request_for(use);
    if (keeps_order && !use.writes && memory.holds(request)) continue;
    requests.push_back(request);
    if (on_both_sides > 0 && timing::scatter(use.line, kShares) + 0.5 < on_both_sides * kShares)
      requests.push_back({.line = use.line, .words = request.words, .core = use.side == 0});
    if (requests.size() < kAtOnce) continue;
    memory.absorb(requests);
    requests.clear();
  }
  memory.absorb(requests);
}

std::vector<LineUse> strangers(std::uint64_t l2_bytes, double written_share) {
  constexpr timing::Line kFirst = 0xb000'0000;
  constexpr unsigned kShares = 256;
  std::vector<LineUse> uses(lasting_uses(l2_bytes));
  for (std::uint32_t number = 0; number < uses.size(); ++number) {
    const unsigned lot = timing::scatter(number, 2 * kShares);
    uses[number] = {kFirst + number, 0b1111, static_cast<std::uint8_t>(lot % 2),
                    lot < 2 * kShares * written_share};
  }
  return uses;
}

double coldness_after(double sectors) {
  constexpr double kWarmSectors = 2 * kSectorsPerEpoch, kDoublingsToCold = 5;
  return sectors <= kWarmSectors ? 0 : std::min(std::log2(sectors / kWarmSectors) / kDoublingsToCold, 1.0);
}

void Recency::before_launch() {
  if (usage_.sectors != began_[usage_.epoch]) next_epoch();
}

void Recency::expect_groups(std::uint64_t count) {
  count = std::min<std::uint64_t>(count, std::uint64_t{config_.core.count} * (config_.core.max_groups + 2));
  if (count != sides_.size() && count != 0) sides_ = sides_in_turn(config_, count);
}

std::uint8_t Recency::side_of(std::uint64_t group) const {
  if (group < sides_.size()) return sides_[group];
  const std::uint64_t round = std::min<std::uint64_t>(config_.core.count, sides_.size());
  return sides_[(sides_.size() / round - 1) / 2 * round + group % round];
}

void Recency::turn_to(std::uint8_t side) {
  usage_.side = side;
  if (usage_.sectors - began_[usage_.epoch] >= kSectorsPerEpoch) next_epoch();
}

void Recency::note_transfer(std::span<const AddressRows> reads, std::span<const AddressRows> writes) {
  constexpr std::uint64_t kAtOnce = 4096;
  const bool has_seen_all = usage_.sectors == seen_sectors_;
  for (const bool is_write : {false, true}) {
    for (const AddressRows& rows : is_write ? writes : reads) {
      for (std::uint64_t row = 0; row < rows.count; ++row) {
        for (std::uint64_t done = 0; done < rows.bytes; done += kAtOnce) {
          turn_to(usage_.sectors / (kAtOnce / timing::kSectorBytes) % 2);
          usage_.note(rows.address + row * rows.pitch + done, std::min(rows.bytes - done, kAtOnce), is_write);
        }
      }
    }
  }
  if (has_seen_all) forget_uses();
}

std::uint8_t Recency::last_use(Address address) {
  const Stamp* const stamps = usage_.stamp_of(address);
  return std::max(stamps[0], stamps[Usage::kPlaneBytes]);
}

double Recency::coldness(std::uint8_t epoch) const {
  return epoch == 0 ? 1 : coldness_after(static_cast<double>(usage_.sectors - began_[epoch]));
}

int Recency::nearness(Address address, std::uint64_t group) {
  const Stamp* const stamps = usage_.stamp_of(address);
  const Stamp valid = std::max<Stamp>(stamps[Usage::kWrittenPlane * Usage::kPlaneBytes], 1);
  const bool side = side_of(group) != 0;
  return (stamps[side * Usage::kPlaneBytes] >= valid) - (stamps[!side * Usage::kPlaneBytes] >= valid);
}

std::vector<LineUse> Recency::take_uses(std::size_t most) {
  if (usage_.sectors == seen_sectors_) return {};
  const Stamp since = first_unseen_;
  // Enough epochs are taken, from the latest back, that the list stays short however much was used.
  std::array<std::size_t, 256> pieces{};
  for (const Stamp* block : usage_.blocks) {
    for (unsigned start = 0; block != nullptr && start < Usage::kSectorsPerBlock; start += kPiece)
      ++pieces[latest_use(block + start)];
  }
  std::vector<LineUse> uses;
  for (std::size_t wanted = most / (kPiece / kSectorsPerLine);; wanted *= 4) {
    first_unseen_ = usage_.epoch;
    for (std::size_t taken = pieces[first_unseen_]; first_unseen_ > since && taken < wanted;)
      taken += pieces[--first_unseen_];
    uses.clear();
    for (unsigned block = 0; block < Usage::kBlocks; ++block) list_uses(block, most, uses);
    if (uses.size() >= most || first_unseen_ == since) break;
    wanted += 1;
  }
  forget_uses();
  return latest_in_order(uses, most);
}

void Recency::list_uses(unsigned block, std::size_t most, std::vector<LineUse>& uses) const {
  const Stamp* const stamps = usage_.blocks[block];
  for (unsigned start = 0; stamps != nullptr && start < Usage::kSectorsPerBlock; start += kPiece) {
    // The oldest uses may be any number, and have no order.
    const Stamp since = std::max<Stamp>(first_unseen_, uses.size() < 2 * most ? 1 : 2);
    if (latest_use(stamps + start) < since) continue;
    for (unsigned sector = start; sector < start + kPiece; sector += kSectorsPerLine) {
      const timing::Line line =
          block * (Usage::kSectorsPerBlock / kSectorsPerLine) + sector / kSectorsPerLine;
      list_line(line, stamps + sector, since, uses);
    }
  }
}

void Recency::forget_uses() {
  next_epoch();
  first_unseen_ = usage_.epoch;
  seen_sectors_ = usage_.sectors;
}

void Recency::drop_idle_blocks() {
  for (const unsigned block : std::exchange(idle_blocks_, {})) {
    const Stamp* const stamps = usage_.blocks[block];
    Stamp latest = 0;
    for (unsigned start = 0; start < Usage::kSectorsPerBlock; start += kPiece)
      latest = std::max(latest, latest_use(stamps + start));
    if (latest == 0) usage_.drop_block(block);
  }
}

void Recency::next_epoch() {
  if (usage_.epoch == began_.size() - 1) age();
  began_[++usage_.epoch] = usage_.sectors;
}

void Recency::age() {
  constexpr Stamp kShift = 127;
  // Unless much has been used since, even the oldest sectors may still be in L2.
  const Stamp oldest_kept = usage_.sectors - began_[kShift] >= 64 * kSectorsPerEpoch ? 2 : 1;
  const auto aged = [oldest_kept](Stamp stamp) -> Stamp {
    return std::max<Stamp>(stamp > kShift ? stamp - kShift : 0, stamp >= oldest_kept);
  };
  for (unsigned block = 0; block < Usage::kBlocks; ++block) {
    Stamp* const stamps = usage_.blocks[block];
    if (stamps == nullptr) continue;
    bool is_used = false;
    for (unsigned plane = 0; plane < Usage::kPlanes; ++plane) {
      for (unsigned start = 0; start < Usage::kSectorsPerBlock; start += kPiece) {
        Stamp* const piece = stamps + plane * Usage::kPlaneBytes + start;
        if (latest_in_piece(piece) == 0) continue;
        for (unsigned place = 0; place < kPiece; ++place) piece[place] = aged(piece[place]);
        is_used = true;
      }
    }
    if (is_used) idle_blocks_.erase(block);
    if (!is_used && idle_blocks_.insert(block).second) usage_.clear_block(block);
  }
  std::copy(began_.begin() + kShift + 1, began_.end(), began_.begin() + 1);
  first_unseen_ = std::max<Stamp>(aged(first_unseen_), 1);
  usage_.epoch = aged(usage_.epoch);
}

}  // namespace warpsim::sampling
