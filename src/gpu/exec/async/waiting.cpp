// Mbarriers, and groups of asynchronous work.
#include "exec/async/copy.hpp"
#include "exec/async/handlers.hpp"
#include "exec/async/shared_bytes.hpp"
#include "exec/observer.hpp"
#include "exec/ops/remote.hpp"

namespace warpsim::exec {
namespace {

struct Mbarrier {
  u64 pending : kArrivalBits, expected : kArrivalBits, bytes : kByteCountBits, phase : 1;
};

/// An mbarrier's token is its address. These are below any, and above the named barriers'.
constexpr Token kAnyMbarrier = 31, kFirstTeam = 32;
constexpr u32 kWarpsInTeam = 4;

u32 address_in(const Context& context, const Op& op, unsigned lane) {
  return context.row(op.sources[0])[lane] + op.qualifiers.offset;
}

/// Calls `visit(address, lanes)` for each mbarrier that the lanes name.
template <typename Visit>
void each_mbarrier(const Context& context, const Op& op, Mask lanes, Visit visit) {
  for (Mask left = lanes; left != 0;) {
    const u32 address = address_in(context, op, first_lane(left));
    const Mask same =
        left & lanes_where([&](unsigned lane) { return address_in(context, op, lane) == address; });
    left &= ~same;
    if (ops::find_in_cluster(*context.warp().group, address, sizeof(Mbarrier)) != nullptr) {
      visit(address, same);
    } else {
      report_outside(context, op, first_lane(same), address);
    }
  }
}

/// The lanes whose phase is over. Nobody waits for what is no mbarrier of the group's own.
Mask lanes_past(const Context& context, const Op& op, Mask lanes) {
  WorkGroup& group = *context.warp().group;
  const Row& parities = context.row(op.sources[1]);
  Mask waiting = 0;
  each_mbarrier(context, op, lanes, [&](u32 address, Mask same) {
    if (rank_of(address, group.rank()) != group.rank())
      return report_outside(context, op, first_lane(same), address);
    const u32 phase = phase_of(ops::find_in_cluster(group, address, sizeof(Mbarrier)));
    waiting |= same & lanes_where([&](unsigned lane) { return (parities[lane] & 1) == phase; });
    if (group.observer() != nullptr && (same & ~waiting) != 0)
      group.observer()->passes_mbarrier(context, first_lane(same & ~waiting), address & kOwnAddressBits);
  });
  return lanes & ~waiting;
}

void await_team(Context& context, const Op& op) {
  Warp& warp = context.warp();
  const u32 team = warp.index / kWarpsInTeam, left = context.row(op.sources[0])[0];
  const auto has_begun = [&](const Warp& other) {
    return other.index / kWarpsInTeam != team || other.product_groups + left >= warp.product_groups ||
           other.paths.finished();
  };
  if (!std::ranges::all_of(warp.group->warps(), has_begun))
    return warp.paths.block(warp.paths.active(), kFirstTeam + team);
  if (Observer* observer = warp.group->observer())
    observer->acquires(warp, warp.group->rank(), kFirstTeam + team);
  warp.paths.go_to(warp.paths.pc() + 1);
}

}  // namespace

u32 phase_of(const std::byte* mbarrier) { return read_as<Mbarrier>(mbarrier).phase; }

u64 update_mbarrier(WorkGroup& group, u32 address, i32 arrivals, i32 bytes, bool drops) {
  address &= kOwnAddressBits;
  std::byte* const place = find_shared(group, address, sizeof(Mbarrier));
  const auto old = read_as<Mbarrier>(place);
  Mbarrier now = old;
  now.pending -= arrivals;
  now.expected -= drops ? arrivals : 0;
  now.bytes += bytes;
  if (now.pending == 0 && now.bytes == 0) {
    now = {now.expected, now.expected, 0, now.phase == 0};
    group.wake(address);
    group.wake(kAnyMbarrier);
  }
  write_as(place, now);
  return std::bit_cast<u64>(old);
}

void await(Context& context, const Op& op) {
  if (op.opcode == Opcode::wait_for_products) return await_team(context, op);
  Paths& paths = context.warp().paths;
  const Mask waiting = paths.active() & ~lanes_past(context, op, paths.active());
  if (waiting == 0) return paths.go_to(paths.pc() + 1);
  const u32 address = address_in(context, op, first_lane(waiting));
  const Mask others =
      waiting & lanes_where([&](unsigned lane) { return address_in(context, op, lane) != address; });
  paths.block(waiting, others == 0 ? address & kOwnAddressBits : kAnyMbarrier);
}

void start_copy(Context& context, AsyncCopy copy) {
  if (context.copies == nullptr) return complete_copy(*context.warp().group, copy);
  context.copies->push_back(std::move(copy));
}

void complete_copy(WorkGroup& group, AsyncCopy& copy) {
  for (Message& message : copy.completions)
    message.rank == group.rank() ? message.effect(group) : group.send(std::move(message));
}

namespace ops {

void mbarrier_update(Context& context, const Op& op, Mask lanes) {
  WorkGroup& group = *context.warp().group;
  const auto kind = op.qualifiers.as<Arrival>();
  std::array<Row, 2> states{};
  each_mbarrier(context, op, lanes, [&](u32 address, Mask same) {
    const u32 rank = rank_of(address, group.rank());
    if (Observer* observer = group.observer()) {
      if (kind == Arrival::after_copies) observer->settles(context, op, same, address);
      observer->releases(context.warp(), rank, address & kOwnAddressBits);
    }
    AsyncCopy later;
    each_lane(same, [&](unsigned lane) {
      const auto update = [address, arrivals = context.row(op.sources[1])[lane],
                           bytes = context.row(op.sources[2])[lane], kind](WorkGroup& owner) {
        return update_mbarrier(owner, address, arrivals, bytes, kind == Arrival::drops);
      };
      if (kind == Arrival::after_copies) return later.completions.push_back({rank, update});
      if (rank != group.rank()) return group.send({rank, update});
      const u64 state = update(group);
      states[0][lane] = state;
      states[1][lane] = state >> 32;
    });
    if (kind == Arrival::after_copies) start_copy(context, std::move(later));
  });
  for (unsigned i = 0; i < op.result_count; ++i) blend(context.row(op.results[i]), lanes, states[i]);
}

void mbarrier_test(Context& context, const Op& op, Mask lanes) {
  context.set_predicate(op.results[0], lanes, lanes_past(context, op, lanes));
}

void commit_group(Context& context, const Op& op, Mask lanes) {
  Warp& warp = context.warp();
  Observer* const observer = warp.group->observer();
  if (op.qualifiers.as<Backlog>() != Backlog::products) return wait_for_copies(context, op, lanes);
  const Token team = kFirstTeam + warp.index / kWarpsInTeam;
  ++warp.product_groups;
  if (observer != nullptr) observer->releases(warp, warp.group->rank(), team);
  warp.group->wake(team);
}

// The copies have been made already, so only an observer and the timing model have anything to do.
void wait_for_copies(Context& context, const Op& op, Mask lanes) {
  if (Observer* observer = context.warp().group->observer()) observer->settles(context, op, lanes, 0);
}

}  // namespace ops
}  // namespace warpsim::exec
