#include "check/pending_copies.hpp"

namespace warpsim::check {
namespace {

std::uint64_t last_byte(const PendingCopies::Copy& copy) {
  return exec::join_words(copy.address + copy.bytes - 1, copy.rank);
}

}  // namespace

void PendingCopies::cover(const Copy& copy) {
  covered_[copy.writes ? 1 : 0].insert_or_assign(last_byte(copy), copy);
}

template <typename IsDone>
PendingCopies::Copies PendingCopies::take(Copies& copies, IsDone is_done) {
  Copies taken;
  std::erase_if(copies, [&](const Copy& copy) {
    if (!is_done(copy)) return false;
    auto& covered = covered_[copy.writes ? 1 : 0];
    if (const auto found = covered.find(last_byte(copy));
        found != covered.end() && found->second.serial == copy.serial) {
      covered.erase(found);
      taken.push_back(copy);
    }
    return true;
  });
  return taken;
}

void PendingCopies::add_to_group(Copy copy, exec::Backlog kind) {
  Groups& groups = groups_[{copy.who, kind}];
  copy.mark = groups.committed;
  copy.serial = ++serials_;
  groups.copies.push_back(copy);
  cover(copy);
}

PendingCopies::Copies PendingCopies::drain(exec::WorkItem who, exec::Backlog kind, u32 left) {
  Groups& groups = groups_[{who, kind}];
  return take(groups.copies, [&](const Copy& copy) { return groups.committed - copy.mark > left; });
}

void PendingCopies::add_to_mbarrier(Copy copy) {
  copy.serial = ++serials_;
  mbarriers_[{copy.rank, copy.barrier}].push_back(copy);
  cover(copy);
}

void PendingCopies::hand_to_mbarrier(exec::WorkItem who, u32 barrier, u32 phase) {
  Copies& own = groups_[{who, exec::Backlog::copies}].copies;
  // Those that an earlier mbarrier has completed are of no more interest.
  std::erase_if(own, [&](const Copy& copy) {
    const auto found = covered_[1].find(last_byte(copy));
    return found == covered_[1].end() || found->second.serial != copy.serial;
  });
  for (Copy copy : own) {
    copy.mark = phase;
    mbarriers_[{copy.rank, barrier}].push_back(copy);
  }
}

PendingCopies::Copies PendingCopies::pass(u32 rank, u32 barrier, u32 phase) {
  return take(mbarriers_[{rank, barrier}], [&](const Copy& copy) { return copy.mark != phase; });
}

const PendingCopies::Copy* PendingCopies::find(u32 rank, u32 address, u32 size, bool writes) const {
  for (std::size_t side = writes ? 0 : 1; side < covered_.size(); ++side) {
    const auto next = covered_[side].lower_bound(exec::join_words(address, rank));
    if (next != covered_[side].end() && next->second.rank == rank && next->second.address < address + size)
      return &next->second;
  }
  return nullptr;
}

}  // namespace warpsim::check
