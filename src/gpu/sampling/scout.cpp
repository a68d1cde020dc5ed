#include "sampling/scout.hpp"

#include <map>
#include <numeric>

#include "exec/handlers.hpp"
#include "sampling/crowding.hpp"
#include "sampling/footprint.hpp"
#include "sampling/journal.hpp"
#include "timing/core/coalescer.hpp"

namespace warpsim::sampling {
namespace {

using exec::Mask;
using exec::u32;
using stats::ratio;

/// Sectors, for each epoch.
using ByLastUse = std::array<double, 256>;

struct Extent {
  Address first = ~Address{0}, end = 0;

  void take_in(Address address, std::uint64_t bytes) {
    *this = {std::min(first, address), std::max(end, address + bytes)};
  }
  std::uint64_t bytes() const { return end - std::min(first, end); }
};

/// What the groups that are tried touch of one allocation.
struct Reached {
  exec::Region region;
  ByLastUse by_last_use{};
  Footprint footprint, written;
  Extent by_all, by_group;
  std::uint64_t widest = 0;  ///< In bytes, of one group.
};

class Scout : public Journal {
 public:
  Scout(const Subject& subject, Recency& recency)
      : Journal(subject.grid), subject_(subject), recency_(recency) {}

  void before_access(Address address, std::byte* host, std::uint64_t bytes, bool writes) override {
    Journal::before_access(address, host, bytes, writes);
    const Address sector = address / timing::kSectorBytes;
    if (std::exchange(last_sector_, sector) == sector) return;
    const auto sectors = static_cast<double>(divide_up<std::uint64_t>(bytes, timing::kSectorBytes));
    sketch.work.sectors += sectors;
    sectors_.add(sector);

    Reached& reached = reached_at(address);
    const std::uint8_t last_use = recency_.last_use(address);
    reached.by_last_use[last_use] += sectors;
    const u32 place = (address - reached.region.address) / timing::kSectorBytes;
    reached.footprint.add(place, group);
    if (writes) reached.written.add(place, group);
    reached.by_all.take_in(address, bytes);
    reached.by_group.take_in(address, bytes);
    if (const int near = recency_.nearness(address, group); near != 0)
      (near > 0 ? near_ : far_)[last_use] += sectors;
  }

  static void count_and_run(exec::Context& context, const exec::Op& op, Mask lanes) {
    static const exec::Handlers& plain = *exec::find_handlers("auto");
    Scout& scout = *static_cast<Scout*>(context.grid().witness());
    const u32 pc = context.pc_of(op);
    if (const double weight = scout.subject_.weights[pc]; weight != 0)
      scout.sketch.mix.add(scout.subject_.steps.ops[pc].stretch, weight, 1, std::popcount(lanes));
    scout.last_sector_ = ~Address{0};
    context.access.lanes = 0;
    plain[op.handler](context, op, lanes);
    const bool is_atomic = op.opcode == exec::Opcode::atomic;
    if (context.access.lanes != 0 && (context.access.space == exec::Space::shared || is_atomic))
      scout.sketch.passes += scout.bank_passes(context.access, is_atomic);
    if (context.access.lanes != 0 && context.access.space == exec::Space::global && is_atomic) {
      ++scout.sketch.atomics;
      for (const timing::LineAccess& line : scout.coalescer_.coalesce(context.access))
        scout.atomic_lines_.add(line.line);
    }
  }

  void end_group() {
    for (auto& [address, reached] : reached_)
      reached.widest = std::max(reached.widest, std::exchange(reached.by_group, {}).bytes());
  }

  void sum_up() {
    sketch.novel_share = sectors_.distinct_share();
    sketch.queued_atomics = atomic_lines_.count() * std::sqrt(atomic_lines_.chance_to_meet()) / 3;

    sketch.near_sectors = warm_among(near_);
    sketch.far_sectors = warm_among(far_);
    // A launch that goes over an allocation many times finds it cold only once.
    const double scale = static_cast<double>(subject_.groups()) / sketch.work.groups;

    for (const auto& [address, reached] : reached_) {
      const double all = std::reduce(reached.by_last_use.begin(), reached.by_last_use.end());
      const double cold = all - warm_among(reached.by_last_use);
      const double size = std::min(static_cast<double>(reached.by_all.bytes()) / timing::kSectorBytes,
                                   all * scale * reached.footprint.first_uses(scale));
      const double fresh = size / (all * scale), cold_again = std::min(cold, all * coldness_after(size));
      sketch.footprint += size;
      sketch.written += size * ratio(reached.written.sectors(), reached.footprint.sectors());
      sketch.cold_sectors += fresh * cold + (1 - fresh) * cold_again;
      if (2 * reached.widest > reached.by_all.bytes())
        sketch.table_sectors += std::max(1 - 2 * fresh, 0.0) * size * (cold - cold_again) / all;
    }
  }

  Sketch sketch;
  std::uint64_t group = 0;  ///< The one that is being tried.

 private:
  double warm_among(const ByLastUse& sectors) const {
    double warm = 0;
    for (unsigned epoch = 0; epoch < sectors.size(); ++epoch) {
      if (sectors[epoch] != 0) warm += sectors[epoch] * (1 - recency_.coldness(epoch));
    }
    return warm;
  }

  Reached& reached_at(Address address) {
    if (last_reached_ != nullptr && last_reached_->region.holds(address, 1)) return *last_reached_;
    const exec::Region* found = subject_.grid.memory().find(address, 1);
    const exec::Region region = found != nullptr ? *found : exec::Region{};
    return *(last_reached_ = &reached_.try_emplace(region.address, region).first->second);
  }

  unsigned bank_passes(const exec::Access& access, bool is_atomic) {
    if (is_atomic) return timing::lanes_on_busiest_bank(access.low, access.lanes);
    const unsigned fewest = timing::fewest_local_passes(access, !access.writes);
    if (timing::is_free_of_conflicts(access)) return fewest;
    coalescer_.coalesce(access);
    return coalescer_.passes(access, fewest);
  }

  timing::Coalescer coalescer_;
  const Subject& subject_;
  Recency& recency_;
  Address last_sector_ = 0;
  std::map<Address, Reached> reached_;
  Reached* last_reached_ = nullptr;
  ByLastUse near_{}, far_{};
  Crowding sectors_, atomic_lines_;
};

/// Of `count` clusters spread over `all`. Each lies at another place in its share, so that none of a grid's
/// columns is favoured.
std::uint64_t spot(std::uint64_t number, std::uint64_t count, std::uint64_t all) {
  constexpr double kGoldenRatio = 0.6180339887;
  const std::uint64_t first = all * number / count, share = all * (number + 1) / count - first;
  const double place = std::fmod(0.5 + kGoldenRatio * static_cast<double>(number), 1);
  return first + static_cast<std::uint64_t>(place * static_cast<double>(share));
}

}  // namespace

Tryout::Tryout(const Subject& subject, const exec::Handlers& handlers)
    : run_(subject.grid, handlers, alone_,
           {.resident_groups = subject.wave, .may_wait = subject.may_wait, .watchdog = subject.watchdog}) {}

bool Tryout::run(Slice slice) {
  run_.go_on_with(slice.first, slice.end);
  // One that waits for the host or another launch may not be provably stuck, so it gets only so many turns.
  constexpr unsigned kMostTurns = 1 << 12;
  for (unsigned turns = 1; !run_.take_turn(); ++turns) {
    if (turns == kMostTurns || (std::has_single_bit(turns) && run_.is_stuck())) return false;
  }
  return !run_.findings().halt && !run_.findings().trap;
}

std::optional<Sketch> scout(const Subject& subject, Recency& recency) {
  constexpr std::uint64_t kOneIn = 128, kMost = 64, kFew = 8, kStride = 4;
  /// A cluster this short costs less to try than a launch does to set up.
  constexpr double kShort = 4000;
  /// More than this is spent only on groups that differ.
  constexpr double kPlenty = 500'000;
  exec::Handlers handlers;
  handlers.fill(Scout::count_and_run);
  Scout scout(subject, recency);
  Tryout tryout(subject, handlers);
  Work& total = scout.sketch.work;
  std::map<std::uint64_t, Spot> spots;
  const auto visit = [&](std::uint64_t cluster) {
    const double sectors_before = total.sectors;
    const Mix mix_before = scout.sketch.mix;
    const Slice slice{cluster * subject.cluster(), (cluster + 1) * subject.cluster()};
    scout.group = slice.first;
    if (!tryout.run(slice)) return false;
    scout.end_group();
    const auto groups = static_cast<double>(slice.size());
    const auto instructions = static_cast<double>(tryout.instructions()) - total.instructions;
    spots[cluster] = {{groups, instructions, total.sectors - sectors_before}, scout.sketch.mix - mix_before};
    total += {groups, instructions, 0};
    return true;
  };

  const std::uint64_t clusters = subject.groups() / subject.cluster();
  const std::uint64_t least = std::clamp<std::uint64_t>(clusters / kOneIn, 1, kMost);
  const std::uint64_t count = std::min(std::max(least, kFew), clusters);
  const auto is_enough = [&] {
    const std::size_t tried = spots.size();
    const auto is_like_the_first = [&](const auto& each) {
      return each.second.work.instructions == spots.begin()->second.work.instructions;
    };
    return (tried >= least && total.instructions > kShort * kFew) ||
           (total.instructions > kPlenty && tried >= kFew && std::ranges::all_of(spots, is_like_the_first));
  };
  // Every fourth place comes first, so that those cover the grid.
  for (std::uint64_t start = 0; start < kStride; ++start) {
    for (std::uint64_t number = start; number < count && !is_enough(); number += kStride) {
      if (!visit(subject.polls ? spots.size() : spot(number, count, clusters))) return std::nullopt;
    }
  }
  scout.sum_up();
  for (const auto& [cluster, each] : spots) scout.sketch.spots.push_back(each);
  // Unless they cover the grid, they say nothing of where its work lies.
  if (subject.polls || spots.size() < count) scout.sketch.spots = {{total, scout.sketch.mix}};
  return std::move(scout.sketch);
}

}  // namespace warpsim::sampling
