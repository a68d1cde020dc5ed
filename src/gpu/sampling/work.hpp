// What is known of a launch without timing it, and how alike two launches are. None of it depends on the GPU.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace warpsim::sampling {

/// Of some work-groups.
struct Work {
  double groups = 0, instructions = 0, sectors = 0;

  Work& operator+=(const Work& more) {
    return *this = {groups + more.groups, instructions + more.instructions, sectors + more.sectors};
  }
  Work operator*(double factor) const { return {groups * factor, instructions * factor, sectors * factor}; }
  /// About what timing them costs the host, in instructions that only compute.
  double cost() const { return instructions + 3 * sectors; }
};

/// Where in the program the work-items spend their time, if each kind of operation takes what it usually
/// does.
class Mix {
 public:
  static constexpr unsigned kParts = 64;

  /// For visits to a stretch of the program.
  void add(std::uint32_t stretch, double weight, double warps, double lanes);
  Mix& operator+=(const Mix& more);
  Mix operator-(const Mix& earlier) const;
  /// 0 for equal shares, and at most 1.
  double distance(const Mix& other) const;

  std::array<double, kParts> lanes{};
  double warps = 0;
};

/// Of one cluster that was tried, or of several.
struct Spot {
  Work work;
  Mix mix;
};

/// What a few groups did when they were tried before their launch.
struct Sketch {
  Work work;
  double footprint = 0;      ///< At most so many sectors are touched by the whole launch.
  double written = 0;        ///< Those of them that it writes.
  double cold_sectors = 0;   ///< Of these groups' sectors, those that had not been used for long.
  double table_sectors = 0;  ///< Of the whole launch: cold ones that its first groups will fetch for all.
  double passes = 0;         ///< Over the banks of local memory, and of atomics on one address.
  double near_sectors = 0, far_sectors = 0;  ///< Those that only their own half of L2 had, or only the other.
  double novel_share = 0;     ///< Of the sectors, those that none of these groups had touched before.
  double atomics = 0;         ///< Of warps, in global memory.
  double queued_atomics = 0;  ///< Roughly, those that the busiest slice of L2 gets beyond its share.
  Mix mix;
  std::vector<Spot> spots;  ///< Evenly spread over the grid, in its order.

  /// Its guess at the whole launch.
  Work whole(std::uint64_t groups) const { return work * (static_cast<double>(groups) / work.groups); }
  /// By how much more often than by chance its groups find a sector in their own half of L2, up to 1. Cold
  /// sectors count against it, since they push out what the launch began with.
  double share_at_hand() const;
};

/// What all groups did. They are counted in the order in which they start.
struct Census {
  static constexpr std::size_t kSegments = 256, kLastGroups = 16384;

  Work work;
  std::vector<Work> segments;
  std::vector<double> last_groups;  ///< The instructions of each.
  /// Of each segment: its longest group, and that one's instructions.
  std::vector<std::pair<std::uint64_t, double>> peaks;
  double longest_instructions = 0;

  /// Of the groups from the first up to the end, as near as the segments tell.
  Work between(std::uint64_t first, std::uint64_t end) const;
};

/// Work in terms that can be added: roughly the cycles that each kind would take a large GPU by itself. It
/// only says how alike two pieces of work are, and how their times compare if they are.
class Load {
 public:
  Load() = default;
  /// Of a part of a launch.
  Load(const Work& work, const Sketch& sketch);
  /// Of a whole one, with what sets launches apart but not their parts. `path` is its longest warp's
  /// instructions.

  Load(const Work& work, const Sketch& sketch, double path);

  double total() const;
  /// 0 for equal loads, and at most 1.
  double distance(const Load& other) const;
  /// Likewise, if both had the same total.
  double shape_distance(const Load& other) const;

 private:
  std::array<double, 9> parts_{};
};

}  // namespace warpsim::sampling
