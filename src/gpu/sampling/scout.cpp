#include "sampling/scout.hpp"

#include "exec/handlers.hpp"
#include "functional/functional.hpp"
#include "sampling/journal.hpp"

namespace warpsim::sampling {
namespace {

using exec::Mask;
using exec::u32;

/// The most lanes that want different words of one bank, or for an atomic any words of one.
unsigned bank_passes(const exec::Access& access, bool is_atomic) {
  if (access.pattern == exec::Pattern::contiguous || (access.pattern == exec::Pattern::uniform && !is_atomic))
    return 1;
  std::array<unsigned, exec::kWarpSize> passes{};
  std::array<u32, exec::kWarpSize> last{};
  exec::each_lane(access.lanes, [&](unsigned lane) {
    const u32 word = access.low[lane] / 4, bank = word % exec::kWarpSize;
    passes[bank] += std::exchange(last[bank], word) != word || is_atomic;
  });
  return std::ranges::max(passes);
}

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
    sketch.cold_sectors += sectors * recency_.coldness(address);
    if (const int near = recency_.nearness(address, group); near != 0)
      (near > 0 ? sketch.near_sectors : sketch.far_sectors) += sectors;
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
      scout.sketch.passes += bank_passes(context.access, is_atomic);
  }

  Sketch sketch;
  std::uint64_t group = 0;  ///< The one that is being tried.

 private:
  const Subject& subject_;
  Recency& recency_;
  Address last_sector_ = 0;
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

bool try_groups(const Subject& subject, Slice slice, const exec::Handlers& handlers,
                exec::Findings& findings) {
  Crew alone(1);
  functional::Run run(subject.grid, handlers, alone,
                      {.resident_groups = subject.wave,
                       .may_wait = subject.may_wait,
                       .watchdog = subject.watchdog,
                       .first_group = slice.first,
                       .end_group = slice.end});
  // One that waits for the host or another launch may not be provably stuck, so it gets only so many turns.
  constexpr unsigned kMostTurns = 1 << 12;
  for (unsigned turns = 1; !run.take_turn(); ++turns) {
    if (turns == kMostTurns || (std::has_single_bit(turns) && run.is_stuck())) return false;
  }
  findings = run.findings();
  return !findings.halt && !findings.trap;
}

std::optional<Sketch> scout(const Subject& subject, Recency& recency) {
  constexpr std::uint64_t kOneIn = 128, kMost = 64, kFew = 8;
  /// A cluster this short costs less to try than a launch does to set up.
  constexpr double kShort = 4000;
  exec::Handlers handlers;
  handlers.fill(Scout::count_and_run);
  Scout scout(subject, recency);
  Work& total = scout.sketch.work;
  const auto visit = [&](std::uint64_t cluster) {
    const double sectors_before = total.sectors;
    const Mix mix_before = scout.sketch.mix;
    exec::Findings findings;
    const Slice slice{cluster * subject.cluster(), (cluster + 1) * subject.cluster()};
    scout.group = slice.first;
    if (!try_groups(subject, slice, handlers, findings)) return false;
    const auto groups = static_cast<double>(slice.size());
    const auto instructions = static_cast<double>(findings.warp_instructions);
    scout.sketch.spots.push_back(
        {{groups, instructions, total.sectors - sectors_before}, scout.sketch.mix - mix_before});
    total += {groups, instructions, 0};
    return true;
  };

  const std::uint64_t clusters = subject.groups() / subject.cluster();
  const std::uint64_t least = std::min(clusters / kOneIn, kMost);
  const std::uint64_t count = std::min(std::max(least, kFew), clusters);
  for (std::uint64_t number = 0; number < count; ++number) {
    if (number >= std::max<std::uint64_t>(least, 1) && total.instructions > kShort * kFew) break;
    if (!visit(subject.may_wait ? number : spot(number, count, clusters))) return std::nullopt;
  }
  // Unless they cover the grid, they say nothing of where its work lies.
  if (subject.may_wait || scout.sketch.spots.size() < count) scout.sketch.spots = {{total, scout.sketch.mix}};
  return std::move(scout.sketch);
}

}  // namespace warpsim::sampling
