// What running warps leave besides their results. Each host thread or core keeps its own, to be merged.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exec/qualifiers.hpp"
#include "support/units.hpp"

namespace warpsim::exec {

/// A work-item, by its group's number and its number within the group.
struct WorkItem {
  u64 group = 0;
  u32 item = 0;
  auto operator<=>(const WorkItem&) const = default;
};

/// The accesses of one operation that were out of bounds, and the lowest work-item that made one.
struct BadAccesses {
  u64 count = 0;
  WorkItem who;
  Address address = 0;
};

struct Trap {
  WorkItem who;
  u32 pc = 0;
  auto operator<=>(const Trap&) const = default;
};

/// Why a launch was ended from outside.
enum class Halt : std::uint8_t { deadlock, blocked, instruction_limit, cycle_limit };

/// The warps that have lanes at one place, and the lowest work-item there.
struct Waiters {
  u64 warps = 0;
  WorkItem who;
  bool at_barrier = false;
};

struct Findings {
  u64 warp_instructions = 0;
  u64 thread_instructions = 0;
  std::map<u32, BadAccesses> bad_accesses;            ///< By the operation's place.
  std::map<u64, std::string> printed;                 ///< By group.
  std::map<WorkItem, std::string> failed_assertions;  ///< A line for standard error from each.
  std::optional<Trap> trap;
  std::optional<Halt> halt;
  std::map<u32, Waiters> waiting;  ///< With a halt, by place.

  void count(u32 instructions, Mask lanes) {
    warp_instructions += instructions;
    thread_instructions += u64{instructions} * (lanes == kAllLanes ? kWarpSize : std::popcount(lanes));
  }
  void add(u32 pc, const BadAccesses& more);
  /// The result doesn't depend on the order of merging.
  void merge(const Findings& other);
};

}  // namespace warpsim::exec
