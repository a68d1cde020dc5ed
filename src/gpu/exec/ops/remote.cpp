#include "exec/ops/remote.hpp"

#include "exec/generic_address.hpp"
#include "exec/ops/memory.hpp"

namespace warpsim::exec::ops {

std::byte* find_in_cluster(WorkGroup& group, u32 address, u32 size) {
  std::byte* shared = group.shared_of(rank_of(address, group.rank()));
  const u32 offset = (address & kOwnAddressBits) - kSharedStart;
  return shared != nullptr && u64{offset} + size <= group.grid().shared_bytes() ? shared + offset : nullptr;
}

Mask lanes_in_cluster(const Context& context, const Op& op, Mask lanes) {
  const Access& access = context.access;
  Mask found = 0;
  if (!context.grid().program().maps_addresses || !has_trait(op.opcode, kAccess)) return found;
  each_lane(lanes, [&](unsigned lane) {
    if (space_of(generic_address(op.qualifiers.space, access.address(lane))) == Space::shared &&
        access.low[lane] > kOwnAddressBits &&
        find_in_cluster(*context.warp().group, access.low[lane], access.size) != nullptr)
      found |= kLaneBit[lane];
  });
  return found;
}

void access_cluster(Context& context, const Op& op, Mask lanes, const RowsIn& data) {
  Access& access = context.access;
  WorkGroup& group = *context.warp().group;
  const RowsOut results = result_rows(context, op);
  const auto named = op.qualifiers.as<AtomicKind>();
  const AtomicKind kind = named == AtomicKind::add_float_flushed ? AtomicKind::add_float : named;
  for (Mask left = lanes; left != 0;) {
    const u32 rank = rank_of(access.low[first_lane(left)], group.rank());
    Span span;
    begin_span(span, group.shared_of(rank), access, Pattern::scattered);
    span.lanes = left & lanes_where([&](unsigned lane) {
                   span.offsets[lane] = (access.low[lane] & kOwnAddressBits) - kSharedStart;
                   return rank_of(access.low[lane], group.rank()) == rank;
                 });
    pad_offsets(span);
    left &= ~span.lanes;
    WriteLog* const log = rank == group.rank() ? nullptr : context.log;
    if (op.opcode == Opcode::load) {
      log != nullptr ? log->add_load(span, op.qualifiers.is_signed, results)
                     : load_span(span, op.qualifiers.is_signed, results);
    } else if (op.opcode == Opcode::store) {
      log != nullptr ? log->add_store(span, data, true) : store_span(span, data);
    } else {
      log != nullptr ? log->add_atomic(span, kind, data, results)
                     : update_span(span, kind, data, results, false);
    }
    if (log == nullptr) continue;
    context.is_deferred |= op.result_count != 0;
    // A generic access is left describing its slowest space.
    if (access.space != Space::shared && access.space != Space::cluster) continue;
    // An atomic's lanes all take the long way if one does.
    if (std::exchange(access.space, Space::cluster) == Space::shared && op.opcode != Opcode::atomic)
      access.lanes = 0;
    access.lanes |= span.lanes;
    access.pattern = Pattern::scattered;
  }
}

}  // namespace warpsim::exec::ops
