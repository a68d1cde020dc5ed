// What the checker makes of asynchronous copies. From its start until somebody waits for it, a copy has its
// shared memory to itself. After that, it counts as a write by whoever waited.
#include "check/checker.hpp"
#include "exec/async/handlers.hpp"
#include "exec/generic_address.hpp"

namespace warpsim::check {

bool Checker::check_unawaited(const Group& group, Party party, u32 rank, u32 address, u32 size,
                              bool is_write) {
  const PendingCopies::Copy* copy = group.cluster->copies.find(rank, address, size, is_write);
  if (copy == nullptr) return false;
  report({Defect::Kind::unawaited_copy,
          party,
          {copy->who, copy->pc},
          generic_address(exec::Space::shared, address)});
  return true;
}

void Checker::product_reads(const exec::Context& context, const exec::Op& op, unsigned lane, u32 address) {
  const exec::WorkGroup& group = *context.warp().group;
  check_unawaited(groups_.at(group.number()), {context.work_item(lane), context.pc_of(op)}, group.rank(),
                  address, 16, false);
}

template <typename Act>
void Checker::each_piece(Group& group, const PendingCopies::Copy& copy, u32 item, Act act) {
  // No other write agrees with it.
  Visit visit{group,
              copy.writes ? Use::write : Use::read,
              {group.first_item + item, copy.pc, now_, copy.serial * 0x9e37'79b9 + 1}};
  for (u32 address = copy.address; address < copy.address + copy.bytes;) {
    ShadowPage& page = group.cluster->local.page(exec::join_words(address - exec::kSharedStart, copy.rank));
    visit.address = generic_address(exec::Space::shared, address);
    act(visit, page, (address - exec::kSharedStart) % ShadowPage::kBytes);
    address += page.piece_size();
  }
}

void Checker::copy_starts(const exec::Context& context, const exec::Op& op, unsigned lane,
                          const CopiedBytes& bytes) {
  exec::WorkGroup& own = *context.warp().group;
  Group& group = groups_.at(own.number());
  PendingCopies::Copy copy{bytes, context.work_item(lane), context.pc_of(op)};
  if (bytes.bytes == 0) return;
  if (bytes.address % (op.opcode == exec::Opcode::copy_async ? bytes.bytes : 16) != 0)
    report({Defect::Kind::misaligned,
            {copy.who, copy.pc},
            {},
            generic_address(exec::Space::shared, bytes.address)});
  // Copies may overwrite each other: an update does, and so does a pipeline's last and unread fetch.
  if (!bytes.writes)
    check_unawaited(group, {copy.who, copy.pc}, bytes.rank, bytes.address, bytes.bytes, false);
  each_piece(group, copy, copy.who.item,
             [this](const Visit& visit, ShadowPage& page, u32 offset) { check_piece(visit, page, offset); });
  if (bytes.barrier == 0) {
    group.cluster->copies.add_to_group(
        copy, op.opcode == exec::Opcode::copy_async ? exec::Backlog::copies : exec::Backlog::bulk_copies);
  } else {
    copy.mark = exec::phase_of(own.shared_of(bytes.rank) + (bytes.barrier - exec::kSharedStart));
    group.cluster->copies.add_to_mbarrier(copy);
  }
}

void Checker::land(Group& group, const PendingCopies::Copies& copies, u32 item) {
  for (const PendingCopies::Copy& copy : copies) {
    if (!copy.writes) continue;
    each_piece(group, copy, item,
               [this](const Visit& visit, ShadowPage& page, u32 offset) { keep_touch(visit, page, offset); });
  }
}

void Checker::settles(const exec::Context& context, const exec::Op& op, exec::Mask lanes, u32 barrier) {
  exec::WorkGroup& own = *context.warp().group;
  Group& group = groups_.at(own.number());
  PendingCopies& copies = group.cluster->copies;
  exec::each_lane(lanes, [&](unsigned lane) {
    const exec::WorkItem who = context.work_item(lane);
    const auto kind = op.qualifiers.as<exec::Backlog>();
    if (op.opcode == exec::Opcode::commit_group) return copies.commit(who, kind);
    if (op.opcode == exec::Opcode::wait_for_copies)
      return land(group, copies.drain(who, kind, context.row(op.sources[0])[lane]), who.item);
    const u32 address = barrier & exec::kOwnAddressBits;
    copies.hand_to_mbarrier(who, address, exec::phase_of(own.shared() + (address - exec::kSharedStart)));
  });
}

void Checker::passes_mbarrier(const exec::Context& context, unsigned lane, u32 barrier) {
  exec::WorkGroup& own = *context.warp().group;
  Group& group = groups_.at(own.number());
  const PendingCopies::Copies done = group.cluster->copies.pass(
      own.rank(), barrier, exec::phase_of(own.shared() + (barrier - exec::kSharedStart)));
  land(group, done, context.work_item(lane).item);
  if (!done.empty()) releases(context.warp(), own.rank(), barrier);
  acquires(context.warp(), own.rank(), barrier);
}

}  // namespace warpsim::check
