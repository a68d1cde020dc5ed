// Work-groups that run at once, and can reach each other's shared memory.
#pragma once

#include <functional>
#include <vector>

#include "exec/grid.hpp"

namespace warpsim::exec {

class WorkGroup;

/// A shared address may name a group of the cluster: its rank plus one, from this bit up. Without that it
/// means the accessor's own group.
inline constexpr u32 kRankShift = 24;
inline constexpr u32 kLargestCluster = 255;
inline constexpr u32 kOwnAddressBits = (1U << kRankShift) - 1;

constexpr u32 rank_of(u32 address, u32 own_rank) {
  return address >> kRankShift == 0 ? own_rank : (address >> kRankShift) - 1;
}

/// What one group has done to another, on the thread that runs that one. A group that has ended gets none.
struct Message {
  u32 rank;
  std::function<void(WorkGroup&)> effect;
};

/// It holds its groups' shared memory, which so outlasts each of them.
class Cluster {
 public:
  explicit Cluster(const Grid& grid)
      : groups(grid.cluster_size()),
        cores(grid.cluster_size()),
        rows_each_(divide_up<std::size_t>(grid.shared_bytes(), sizeof(Row))),
        shared_(rows_each_ * grid.cluster_size()) {}

  Row* shared(u32 rank) { return shared_.data() + rank * rows_each_; }

  // By rank:
  std::vector<WorkGroup*> groups;  ///< While each is under way.
  std::vector<unsigned> cores;     ///< In the timing model.

 private:
  std::size_t rows_each_;
  std::vector<Row> shared_;
};

}  // namespace warpsim::exec
