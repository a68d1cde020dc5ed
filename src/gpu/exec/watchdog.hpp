// Ends a launch that runs past its limits, or that can never finish.
#pragma once

#include <span>

#include "exec/findings.hpp"
#include "exec/work_group.hpp"

namespace warpsim::exec {

/// How far a launch has come, or may go.
struct Progress {
  u64 warp_instructions = 0;
  u64 cycles = 0;
};

inline constexpr Progress kUnlimited{~u64{0}, ~u64{0}};

/// Whether the group goes round in a circle for as long as no other writes global memory. It finds out by
/// running a copy for a short while, so false only means that it found no proof. It changes nothing.
bool is_stuck(const WorkGroup& group);

/// For a launch whose warps all wait for each other: gives `findings` that reason, and where they are.
void note_blocked(std::span<const WorkGroup* const> groups, Findings& findings);

/// One for each launch.
class Watchdog {
 public:
  explicit Watchdog(Progress limits = kUnlimited) : limits_(limits) {}

  /// Cheap. While it is false, there is no need to call `inspect`.
  bool is_due(Progress now) const {
    return now.warp_instructions + now.cycles > next_probe_ ||
           now.warp_instructions > limits_.warp_instructions || now.cycles > limits_.cycles;
  }
  u64 instruction_limit() const { return limits_.warp_instructions; }

  /// True if the launch must end. Then `findings` gets the reason, and where the warps are. `groups` are
  /// those under way, none of which may be running or have writes in a log. `is_alone` if nothing else can
  /// happen until one of them ends: no other group can start, and no other launch can write memory.
  bool inspect(Progress now, std::span<const WorkGroup* const> groups, bool is_alone, Findings& findings);

 private:
  Progress limits_;
  u64 next_probe_ = 1 << 20;  ///< Of instructions and cycles together. It grows, which keeps the cost small.
};

}  // namespace warpsim::exec
