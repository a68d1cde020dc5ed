// The asynchronous copies of one cluster that nobody has waited for, and the shared memory that they use.
#pragma once

#include <map>
#include <vector>

#include "exec/async/form.hpp"
#include "exec/observer.hpp"

namespace warpsim::check {

class PendingCopies {
 public:
  using u32 = exec::u32;

  struct Copy : exec::Observer::CopiedBytes {
    exec::WorkItem who;
    u32 pc = 0;
    u32 mark = 0;  ///< The parity of its mbarrier's phase, or else how many groups were committed before it.
    u32 serial = 0;
  };
  using Copies = std::vector<Copy>;

  /// One that a group of its work-item's will complete.
  void add_to_group(Copy copy, exec::Backlog kind);
  void commit(exec::WorkItem who, exec::Backlog kind) { ++groups_[{who, kind}].committed; }
  /// Removes and returns those of all but the latest `left` groups.
  Copies drain(exec::WorkItem who, exec::Backlog kind, u32 left);

  void add_to_mbarrier(Copy copy);
  /// Lets the mbarrier complete the work-item's plain copies too.
  void hand_to_mbarrier(exec::WorkItem who, u32 barrier, u32 phase);
  /// Removes and returns those of an mbarrier's earlier phases.
  Copies pass(u32 rank, u32 barrier, u32 phase);

  /// A copy that writes any of these bytes, or if they are to be written, one that reads them. Null if none.
  const Copy* find(u32 rank, u32 address, u32 size, bool writes) const;

 private:
  struct Groups {
    u32 committed = 0;
    Copies copies;
  };

  void cover(const Copy& copy);
  /// Removes those for which `is_done` holds, and returns those of them that nothing else has completed.
  template <typename IsDone>
  Copies take(Copies& copies, IsDone is_done);

  std::map<std::pair<exec::WorkItem, exec::Backlog>, Groups> groups_;
  std::map<std::pair<u32, u32>, Copies> mbarriers_;  ///< By rank and address.
  /// Those that read and those that write, by the rank and address of their last byte.
  std::array<std::map<std::uint64_t, Copy>, 2> covered_;
  u32 serials_ = 0;
};

}  // namespace warpsim::check
