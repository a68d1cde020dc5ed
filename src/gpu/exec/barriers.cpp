#include "exec/barriers.hpp"

#include "exec/observer.hpp"

namespace warpsim::exec {
namespace {

constexpr u32 kForEver = ~0U;  ///< The arrivals of a group that has ended.

u32 word_of(const Warp& warp, Slot slot, Mask lanes) {
  const Row* bank = slot.bank() == Slot::Bank::constants ? warp.group->grid().constants() : warp.registers;
  return bank[slot.index()][first_lane(lanes)];
}

/// Calls `visit(op, lanes)` for the warp's lanes at each barrier that takes votes.
template <typename Visit>
void each_ballot(const Warp& warp, Visit visit) {
  warp.paths.each([&](u32 pc, Mask lanes, Paths::State) {
    const Op& op = warp.group->grid().program().ops[pc];
    if (op.result_count != 0) visit(op, lanes);
  });
}

void hand_out_votes(Warp& warp, u32 ayes, u32 noes) {
  each_ballot(warp, [&](const Op& op, Mask lanes) {
    const auto kind = op.qualifiers.as<BarrierKind>();
    const u32 index = op.results[0].index();
    if (kind == BarrierKind::count) return fill(warp.registers[index], lanes, ayes);
    const bool holds = kind == BarrierKind::all ? noes == 0 : ayes != 0;
    warp.predicates[index] = (warp.predicates[index] & ~lanes) | (ones_if(holds) & lanes);
  });
}

void go_on(Warp& warp) {
  warp.barrier_wait.barrier = BarrierWait::kNone;
  warp.paths.leave_barrier();
  warp.group->note_woken(warp);
}

}  // namespace

void Barriers::reset(u32 cluster_size) {
  if (in_use_ != 0) named_ = {};
  in_use_ = told_ = 0;
  heard_.assign(cluster_size, 0);
}

void Barriers::arrive(WorkGroup& group, Warp& warp, const Op& op, Mask lanes) {
  const auto kind = op.qualifiers.as<BarrierKind>();
  if (kind >= BarrierKind::cluster_arrive) return arrive_in_cluster(group, warp, kind);
  const u32 number = op.source_count == 0 ? 0 : word_of(warp, op.sources[0], lanes) % kNamedBarriers;
  Named& barrier = named_[number];
  in_use_ |= 1U << number;
  ++barrier.arrived;
  if (op.source_count != 0) {
    barrier.expected = divide_up<u64>(word_of(warp, op.sources[1], lanes), kWarpSize);
    each_ballot(warp, [&](const Op& ballot, Mask voters) {
      const Mask ayes = warp.predicates[ballot.sources[2].index()] ^ ones_if(ballot.sources[2].negated());
      barrier.ayes += std::popcount(voters & ayes);
      barrier.noes += std::popcount(voters & ~ayes);
    });
    if (group.observer() != nullptr) group.observer()->releases(warp, group.rank(), number);
  }
  if (kind == BarrierKind::arrive) {
    go_on(warp);
  } else {
    warp.barrier_wait.barrier = number;
    ++barrier.waiting;
  }
  open_if_due(group, number);
}

void Barriers::warp_ended(WorkGroup& group) {
  each_lane(in_use_, [&](unsigned number) { open_if_due(group, number); });
  if (group.grid().program().has_cluster_barrier) tell_cluster(group);
}

void Barriers::open_if_due(WorkGroup& group, u32 number) {
  const Named& due = named_[number];
  // As PTX says, no barrier waits for warps that have ended, even if its count includes them.
  const u32 ended = group.warps().size() - group.unfinished();
  const bool has_all = due.waiting == group.unfinished() && due.arrived + ended >= due.expected;
  if (!has_all && (due.expected == 0 || due.arrived < due.expected)) return;
  const Named barrier = std::exchange(named_[number], {});
  in_use_ &= ~(1U << number);
  Observer* const observer = group.finished() ? nullptr : group.observer();
  if (observer != nullptr && has_all) observer->barrier_opens(group);
  for (Warp& warp : group.warps()) {
    if (warp.barrier_wait.barrier != number) continue;
    if (barrier.ayes + barrier.noes != 0) hand_out_votes(warp, barrier.ayes, barrier.noes);
    if (observer != nullptr && barrier.expected != 0) observer->acquires(warp, group.rank(), number);
    go_on(warp);
  }
}

void Barriers::arrive_in_cluster(WorkGroup& group, Warp& warp, BarrierKind kind) {
  if (kind == BarrierKind::cluster_wait) {
    warp.barrier_wait.barrier = kClusterBarrier;
    return review_cluster(group);
  }
  if (group.observer() != nullptr) group.observer()->releases(warp, 0, kClusterBarrier);
  ++warp.barrier_wait.cluster_arrivals;
  go_on(warp);
  tell_cluster(group);
}

void Barriers::tell_cluster(WorkGroup& group) {
  u32 arrivals = kForEver;
  for (const Warp& warp : group.warps()) {
    if (!warp.paths.finished()) arrivals = std::min(arrivals, warp.barrier_wait.cluster_arrivals);
  }
  if (std::exchange(told_, arrivals) == arrivals) return;
  for (u32 rank = 0; rank < heard_.size(); ++rank) {
    group.send({rank, [from = group.rank(), arrivals](WorkGroup& other) {
                  other.barriers().heard_[from] = arrivals;
                  other.barriers().review_cluster(other);
                }});
  }
}

void Barriers::review_cluster(WorkGroup& group) {
  const u32 matched = std::ranges::min(heard_);
  for (Warp& warp : group.warps()) {
    if (warp.barrier_wait.barrier != kClusterBarrier || warp.barrier_wait.cluster_arrivals > matched)
      continue;
    if (group.observer() != nullptr) group.observer()->acquires(warp, 0, kClusterBarrier);
    go_on(warp);
  }
}

}  // namespace warpsim::exec
