// A work-group's barriers, and its part in its cluster's. A warp arrives once all its lanes have come or
// ended.
#pragma once

#include <vector>

#include "exec/program.hpp"

namespace warpsim::exec {

class WorkGroup;
struct Warp;

/// What an observer knows the cluster's barrier by. The group's own go by their numbers.
inline constexpr u32 kClusterBarrier = kNamedBarriers;

/// One for each warp.
struct BarrierWait {
  static constexpr std::uint8_t kNone = 0xff;
  std::uint8_t barrier = kNone;  ///< The one that it waits at.
  u32 cluster_arrivals = 0;
  bool operator==(const BarrierWait&) const = default;
};

class Barriers {
 public:
  void reset(u32 cluster_size);
  /// For a warp that has stopped, with lanes at the barrier `op`.
  void arrive(WorkGroup& group, Warp& warp, const Op& op, Mask lanes);
  /// Opens those that waited only for a warp that has ended.
  void warp_ended(WorkGroup& group);

  bool operator==(const Barriers&) const = default;

 private:
  struct Named {
    u32 expected = 0;  ///< Warps, or 0 for all that haven't ended.
    u32 arrived = 0, waiting = 0;
    u32 ayes = 0, noes = 0;
    bool operator==(const Named&) const = default;
  };

  void open_if_due(WorkGroup& group, u32 number);
  void arrive_in_cluster(WorkGroup& group, Warp& warp, BarrierKind kind);
  /// Tells the cluster's groups if all this one's warps have arrived once more.
  void tell_cluster(WorkGroup& group);
  /// Lets the warps go on whose last arrival every group has matched.
  void review_cluster(WorkGroup& group);

  u32 in_use_ = 0;  ///< A bit for each of `named_` that a warp has come to. The others are clear.
  u32 told_ = 0;    ///< The arrivals that the cluster has been told of.
  std::array<Named, kNamedBarriers> named_{};
  std::vector<u32> heard_;  ///< Those of each group, by rank.
};

}  // namespace warpsim::exec
