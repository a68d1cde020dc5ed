#include "exec/scout.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "exec/control.hpp"
#include "exec/generic_address.hpp"
#include "exec/handlers.hpp"
#include "exec/ops/memory.hpp"

namespace warpsim::exec {
namespace {

/// A copy of a warp, whose writes only it sees.
class Scout {
 public:
  Scout(const Context& real, u32 depth)
      : ops_(real.grid().program().ops),
        warp_(real.warp()),
        registers_(warp_.registers, warp_.registers + real.grid().program().rows),
        predicates_(warp_.predicates, warp_.predicates + real.grid().program().predicates),
        context_(*find_handlers("auto")),
        budget_(kLeastBudget + kBudgetPerLap * depth) {
    warp_.registers = registers_.data();
    warp_.predicates = predicates_.data();
    context_.enter(warp_, real.grid(), findings_);
    context_.clock = real.clock;
    context_.core = real.core;
  }

  Paths& paths() { return warp_.paths; }

  /// Performs one operation, and calls `touched(op, generic address, whether it changed)` for each lane's
  /// access. False if it can't go on.
  template <typename Touched, typename AfterLap>
  bool step(Touched touched, AfterLap after_lap) {
    const Op& op = ops_[paths().pc()];
    if (--budget_ < 0 || has_trait(op.opcode, kOwnAccess)) return false;
    if (is_control(op.opcode)) {
      const Flow flow = steer(context_, op, after_lap);
      return flow != Flow::stopped && flow != Flow::trapped;
    }
    if (has_trait(op.opcode, kAccess)) {
      access(op, touched);
    } else if (op.opcode != Opcode::print && op.opcode != Opcode::image_write) {
      context_.execute(op, paths().active());
    }
    paths().go_to(paths().pc() + 1);
    return true;
  }

 private:
  /// In operations. The cost of scouting stays in proportion to that of spinning.
  static constexpr i64 kLeastBudget = 512, kBudgetPerLap = 16;

  template <typename Touched>
  void access(const Op& op, Touched touched) {
    ops::take_addresses(context_, op);
    const Mask lanes = paths().active() & context_.predicate(op.guard);
    ops::locate(context_, op.qualifiers.space, lanes, [&](const Span& span) {
      each_lane(span.lanes, [&](unsigned lane) {
        const Address address = generic_address(op.qualifiers.space, context_.access.address(lane));
        touched(op, address, access_lane(op, span, lane));
      });
    });
  }

  bool access_lane(const Op& op, const Span& span, unsigned lane) {
    const auto place = [&](u32 byte) -> const std::byte* {
      return span.base + span.offset(lane) + std::size_t{byte} / 4 * span.word_stride + byte % 4;
    };
    std::array<std::byte, 16> before{};
    for (u32 byte = 0; byte < span.size; ++byte) before[byte] = *place(byte);
    for (u32 byte = 0; byte < span.size && !written_.empty(); ++byte) {
      if (const auto own = written_.find(place(byte)); own != written_.end()) before[byte] = own->second;
    }
    std::array<std::byte, 16> after = before;
    ops::access_lane(op, after.data(), lane, ops::data_rows(context_, op), ops::result_rows(context_, op));
    if (after == before) return false;
    for (u32 byte = 0; byte < span.size; ++byte) written_[place(byte)] = after[byte];
    --budget_;
    return true;
  }

  const std::vector<Op>& ops_;
  Warp warp_;
  std::vector<Row> registers_;
  std::vector<Mask> predicates_;
  Context context_;
  Findings findings_;
  std::unordered_map<const std::byte*, std::byte> written_;
  i64 budget_;
};

bool synchronises(const Op& op) { return op.opcode == Opcode::atomic || op.qualifiers.is_coherent(); }

/// The words that the running path, left alone, would read lap after lap and never change.
std::set<Address> polled_words(const Context& context, u32 laps) {
  struct Poll {
    u32 first_lap, last_lap;
    bool synchronises = false, is_changed = false;
  };
  std::map<Address, Poll> polls;
  Scout scout(context, laps);
  u32 lap = 0;
  const auto note = [&](const Op& op, Address address, bool changed) {
    if (space_of(address) == Space::stack || op.qualifiers.is_invariant) return;
    if (op.result_count == 0 && !changed) return;
    for (u32 word = 0; word < op.qualifiers.words(); ++word) {
      Poll& poll = polls.try_emplace(address / 4 + word, lap).first->second;
      poll = {poll.first_lap, lap, poll.synchronises || synchronises(op), poll.is_changed || changed};
    }
  };
  // It stops early if it catches up with all the others, since then it was waiting for nobody.
  for (Mask behind = scout.paths().parked(Paths::State::ready); lap < laps;) {
    if (!scout.step(note, [&] { return ++lap != 0; })) break;
    behind &= ~scout.paths().active();
    if (behind == 0) return {};
  }

  // A plain load can poll too, with a fence in its loop, but more often it reads something else.
  std::set<Address> plain, synchronising;
  for (const auto& [word, poll] : polls) {
    if (poll.last_lap != poll.first_lap && !poll.is_changed)
      (poll.synchronises ? synchronising : plain).insert(word);
  }
  return synchronising.empty() ? plain : synchronising;
}

}  // namespace

std::optional<u32> find_awaited_write(const Context& context, u32 laps, u32 depth) {
  const std::set<Address> polled = polled_words(context, laps);
  if (polled.empty()) return std::nullopt;
  std::set<Address> objects;
  for (const Address word : polled) objects.insert(context.grid().object_at(word * 4));

  std::optional<u32> stop;
  const auto note = [&](const Op& op, Address address, bool changed) {
    if (!changed || space_of(address) == Space::stack) return;
    // The timing model can stop a path only after an access that keeps its place.
    if (synchronises(op)) {
      if (objects.contains(context.grid().object_at(address))) stop = context.pc_of(op) + 1;
    } else if (const auto word = polled.lower_bound(address / 4);
               word != polled.end() && *word < address / 4 + op.qualifiers.words()) {
      stop = Paths::kNowhere;
    }
  };
  Scout scout(context, depth);
  const Mask spinners = scout.paths().active();
  u32 lap = 0;
  const auto take_turns = [&] {
    if (++lap % laps == 0) scout.paths().give_way();
    return false;
  };
  scout.paths().give_way();
  while (!stop && (scout.paths().active() & spinners) == 0 && scout.step(note, take_turns)) {
  }
  return stop;
}

}  // namespace warpsim::exec
