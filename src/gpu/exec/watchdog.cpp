#include "exec/watchdog.hpp"

#include "exec/control.hpp"
#include "exec/float_environment.hpp"
#include "exec/handlers.hpp"
#include "exec/ops/memory.hpp"
#include "exec/ops/remote.hpp"

namespace warpsim::exec {
namespace {

/// Tries a store or atomic on a copy of each lane's bytes. If no lane would change its own, together they
/// don't.
bool would_change(const Span& span, const Op& op, const RowsIn& data) {
  bool changes = false;
  each_lane(span.lanes, [&](unsigned lane) {
    std::array<std::byte, 16> bytes{};
    const std::byte* place = span.base + span.offset(lane);
    std::copy_n(place, span.size, bytes.begin());
    ops::access_lane(op, bytes.data(), lane, data, {});
    changes |= !std::equal(place, place + span.size, bytes.begin());
  });
  return changes;
}

/// Runs a copy of a group for as long as that leaves no trace outside the copy.
class Rehearsal {
 public:
  explicit Rehearsal(const WorkGroup& group) : context_(*find_handlers("auto")) { group_.copy(group); }

  /// Brent's search for a cycle: each state is compared with the last one whose number was a power of two.
  bool repeats() {
    const FloatEnvironment environment;
    WorkGroup earlier;
    for (u32 round = 1;; ++round) {
      if (std::has_single_bit(round)) earlier.copy(group_);
      for (Warp& warp : group_.warps()) {
        if (!run_one_lap(warp)) return false;
      }
      if (group_.finished() || !group_.outbox.empty()) return false;
      if (group_.has_state_of(earlier)) return true;
    }
  }

 private:
  /// Until the warp goes backwards or has to wait. False if the rehearsal can't go on.
  bool run_one_lap(Warp& warp) {
    context_.enter(warp, group_.grid(), findings_);
    // In time, the real warp gives every path its turn.
    const auto give_way = [&] {
      warp.paths.give_way();
      return false;
    };
    for (Paths& paths = warp.paths; paths.active() != 0;) {
      const u32 pc = paths.pc();
      const Op& op = group_.grid().program().ops[pc];
      if (--budget_ == 0 || leaves_trace(op, paths.active() & context_.predicate(op.guard))) return false;
      if (!is_control(op.opcode)) {
        context_.execute(op, paths.active());
        paths.go_to(pc + 1);
      } else if (steer(context_, op, give_way) == Flow::stopped) {
        group_.warp_stopped(warp);
        break;
      }
      if (paths.pc() <= pc) break;
    }
    return true;
  }

  bool leaves_trace(const Op& op, Mask lanes) {
    if (lanes == 0) return false;
    if (has_trait(op.opcode, kOwnAccess)) return true;
    if (op.opcode != Opcode::store && op.opcode != Opcode::atomic) {
      return op.opcode == Opcode::clock || op.opcode == Opcode::trap || op.opcode == Opcode::print ||
             op.opcode == Opcode::image_write;
    }
    bool changes = false;
    ops::take_addresses(context_, op);
    if (ops::lanes_in_cluster(context_, op, lanes) != 0) return true;
    ops::locate(context_, op.qualifiers.space, lanes, [&](const Span& span) {
      changes |=
          context_.access.space == Space::global && would_change(span, op, ops::data_rows(context_, op));
    });
    return changes;
  }

  WorkGroup group_;
  Context context_;
  Findings findings_;
  u32 budget_ = 1 << 15;
};

void note_places(const WorkGroup& group, Findings& findings) {
  for (const Warp& warp : group.warps()) {
    warp.paths.each([&](u32 pc, Mask lanes, Paths::State state) {
      Waiters& waiters = findings.waiting[pc];
      const WorkItem who{group.number(), warp.index * kWarpSize + first_lane(lanes)};
      waiters = {waiters.warps + 1, waiters.warps == 0 ? who : std::min(who, waiters.who),
                 state >= Paths::State::at_barrier || waiters.at_barrier};
    });
  }
}

}  // namespace

void note_blocked(std::span<const WorkGroup* const> groups, Findings& findings) {
  findings.halt = Halt::blocked;
  for (const WorkGroup* group : groups) note_places(*group, findings);
}

bool is_stuck(const WorkGroup& group) { return Rehearsal(group).repeats(); }

bool Watchdog::inspect(Progress now, std::span<const WorkGroup* const> groups, bool is_alone,
                       Findings& findings) {
  next_probe_ = std::max(next_probe_, (now.warp_instructions + now.cycles) / 2 * 3);
  if (now.warp_instructions > limits_.warp_instructions) {
    findings.halt = Halt::instruction_limit;
  } else if (now.cycles > limits_.cycles) {
    findings.halt = Halt::cycle_limit;
  } else if (is_alone && !groups.empty() &&
             std::ranges::all_of(groups, [](const WorkGroup* group) { return is_stuck(*group); })) {
    findings.halt = Halt::deadlock;
  } else {
    return false;
  }
  for (const WorkGroup* group : groups) note_places(*group, findings);
  return true;
}

}  // namespace warpsim::exec
