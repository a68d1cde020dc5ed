// Finds what a GPU would run without complaint, though the result is undefined. docs/faults.md has the rules.
#pragma once

#include <map>

#include "check/clocks.hpp"
#include "check/pending_copies.hpp"
#include "check/shadow.hpp"
#include "exec/observer.hpp"

namespace warpsim::check {

/// One work-item's part in a defect.
struct Party {
  exec::WorkItem who;
  u32 pc = 0;
};

struct Defect {
  enum class Kind : std::uint8_t { race, uninitialised_read, misaligned, divergent_barrier, unawaited_copy };
  Kind kind = Kind::race;
  Party party;
  /// The earlier access of a race, or the copy. For a barrier: a work-item at another one, or at `kNowhere`
  /// if it has ended.
  Party other;
  Address address = 0;  ///< Generic.

  static constexpr u32 kNowhere = ~0U;
};

/// Watches one launch.
class Checker : public exec::Observer {
 public:
  explicit Checker(const exec::Grid& grid) : grid_(grid), group_size_(volume(grid.shape().local_size)) {}

  /// The first of each kind at each operation, in the program's order.
  std::vector<Defect> defects() const;

  void group_starts(const exec::WorkGroup& group) override;
  void barrier_opens(const exec::WorkGroup& group) override;
  void releases(const exec::Warp& warp, u32 rank, exec::Token token) override;
  void acquires(const exec::Warp& warp, u32 rank, exec::Token token) override;
  void group_ends(const exec::WorkGroup& group) override;
  void before_access(const exec::Context& context, const exec::Op& op, exec::Mask lanes) override;
  void before_fence(const exec::Context& context, const exec::Op& op, exec::Mask lanes) override;
  void copy_starts(const exec::Context& context, const exec::Op& op, unsigned lane,
                   const CopiedBytes& bytes) override;
  void settles(const exec::Context& context, const exec::Op& op, exec::Mask lanes, u32 barrier) override;
  void passes_mbarrier(const exec::Context& context, unsigned lane, u32 barrier) override;
  void product_reads(const exec::Context& context, const exec::Op& op, unsigned lane, u32 address) override;

 private:
  /// What the groups of a cluster have in common. Without clusters, each has its own.
  struct Cluster {
    Clocks clocks;
    Shadow local;  ///< By addresses that name their group.
    u32 unfinished;
    PendingCopies copies;
  };

  /// Times count the barriers, fences and atomics of the whole launch.
  struct Group {
    u64 first_item = 0;
    u64 turn = 0;
    Cluster* cluster = nullptr;
    u32 last_barrier = 0;
    u32 last_fence = 0, last_device_fence = 0;
    u32 released = 0;                    ///< Its last fence that an atomic or volatile write followed.
    u32 acquired = 0;                    ///< When it last read with an atomic or volatile access.
    std::vector<u32> last_warp_barrier;  ///< By work-item, once there has been one.
  };

  /// One lane's access.
  struct Visit {
    Group& group;
    Use use;
    Touch touch;
    Address address;  ///< Generic.
    u32 size;
    std::array<u32, 4> data;
  };

  void check_lane(Visit visit, const exec::Op& op);
  /// Returns whether anything has written the piece before.
  bool check_piece(const Visit& visit, const ShadowPage& page, u32 offset);
  void keep_touch(const Visit& visit, ShadowPage& page, u32 offset) const;
  /// Whether the two race unless something orders them.
  bool conflicts(Use use, const Touch& earlier, const Visit& visit) const;
  bool is_ordered(const Touch& earlier, const Visit& visit) const;
  /// The number in its cluster of a work-item's warp, if that is the group's cluster.
  std::optional<u32> warp_in_cluster(const Group& group, u64 item) const;
  Party party_of(const Touch& touch) const;
  void report(const Defect& defect) { defects_.try_emplace({defect.party.pc, defect.kind}, defect); }

  // copy_checks.cpp

  /// Reports an access of shared memory that a copy is still using. True if it was one.
  bool check_unawaited(const Group& group, Party party, u32 rank, u32 address, u32 size, bool is_write);
  /// Calls `act(visit, page, offset)` for the copy's shared memory, as if this work-item of the group touched
  /// it.
  template <typename Act>
  void each_piece(Group& group, const PendingCopies::Copy& copy, u32 item, Act act);
  void land(Group& group, const PendingCopies::Copies& copies, u32 item);

  const exec::Grid& grid_;
  u64 group_size_;
  u32 now_ = 1;
  std::unordered_map<u64, Group> groups_;  ///< Those under way.
  std::unordered_map<u64, Cluster> clusters_;
  std::unordered_map<u64, u32> released_;  ///< By group: as Group::released, of fences for the whole device.
  Shadow global_;
  std::map<std::pair<u32, Defect::Kind>, Defect> defects_;
};

}  // namespace warpsim::check
