// A program as the core issues it: a step for each hardware instruction, with its pipe, latency and operands.
//
// The steps only say when things happen. The operations are performed a stretch at a time. A stretch ends
// wherever its time or outcome matters to other warps, or paths can meet: at a control operation, a fence, an
// atomic, a volatile access or a reading of the clock, and before a branch's target.
#pragma once

#include <limits>
#include <vector>

#include "config/config.hpp"
#include "exec/program.hpp"
#include "timing/core/memory_use.hpp"
#include "timing/core/pipes.hpp"
#include "timing/core/wait.hpp"
#include "warpsim/warp.hpp"

namespace warpsim::timing {

/// A place in a warp's scoreboard, which has one for each register and predicate.
using Operand = std::uint32_t;
inline constexpr Operand kAlwaysReady = 0;
inline constexpr Operand kNeverRead = 1;

inline constexpr unsigned kOperandTicks = 32;  ///< In a cycle.

struct alignas(64) Step {
  /// What an operation's last step does, besides take time.
  enum class Action : std::uint8_t { none, access, fence, control, async };

  std::array<Operand, 4> needs{};  ///< An operation's first step waits for these, and for its guard.
  std::array<Operand, 4> results{kNeverRead, kNeverRead, kNeverRead, kNeverRead};  ///< Of its last step.
  Operand guard = kAlwaysReady;
  std::uint32_t pc = 0;
  std::uint16_t guard_latency = 0;
  std::uint16_t latency = 0;
  std::uint16_t interval = 0;
  /// It is done at least so long after the step before, which matters only within an operation.
  std::int16_t chain_latency = std::numeric_limits<std::int16_t>::min();
  /// For how many kOperandTicks it reads the register file: after another warp's step, and after its own
  /// warp's.
  std::array<std::uint16_t, 2> operand_times{};
  Blame blame;  ///< For the time that others wait for it.
  Route route;
  Stall crowded = Stall::pipe_busy;  ///< For the time that it waits for its pipe.
  InstructionClass kind = InstructionClass::integer;
  std::uint8_t row_to_preload = 0;  ///< One that its stretch will use.
  Action action = Action::none;
  bool ends_stretch : 1 = false;
  bool needs_more : 1 = false;  ///< There are more than fit in `needs`, or it waits for something rare.
  bool may_miss : 1 = false;  ///< It starts a line of a program that is too large for the instruction cache.
  bool is_async : 1 = false;  ///< It starts a copy, or is a control operation that waits for such work.

  /// It only writes its first two results, and the next step waits for nothing but `needs` and `guard`.
  bool is_plain : 1 = false;

  /// It is plain, and may well be ready in the slot after the step before.
  bool may_follow : 1 = false;
  bool next_waits : 1 = false;  ///< The step after it can't issue until it is done.
};

static_assert(sizeof(Step) == 64);

/// The rest of what the core knows of an operation.
struct DecodedOp {
  std::vector<Operand> more_needs;
  std::vector<Operand> all_results;  ///< Only of an `async` step, which may have more than fit in `results`.
  std::vector<Operand> holds;  ///< Of a memory instruction: the places that say when its sources are read.
  std::uint64_t rows = 0;      ///< Which of the first 64 it and the rest of its stretch use.
  MemoryUse memory;
  std::uint32_t stretch = 0;                          ///< The one that it is in,
  std::uint32_t stretch_first = 0, stretch_last = 0;  ///< and that one's first step and last operation.
  /// The first from this one on whose lanes must be noted: an access, or a float operation with a guard.
  std::uint32_t next_noted = 0;
  std::uint32_t constant_miss = 0;  ///< Which of the program's it waits for, from 1.
  bool is_access = false;
  bool is_fp64 = false;
  std::uint8_t float_operations = 0;  ///< In each lane. A fused multiply-add is two.
  std::uint16_t line = 0;
  std::uint16_t register_reads = 0, register_writes = 0;  ///< By all its steps.
};

struct Steps {
  /// An operation's first step is at its `issued_before`.
  std::vector<Step> steps;
  std::vector<DecodedOp> ops;
  std::uint32_t stretches = 0;
  std::uint32_t operands = 0;
  std::vector<Cycle> constant_misses;  ///< The latency of each that a core has once in a launch.
  std::vector<unsigned> row_sites;     ///< For each row of the profile.
  std::uint32_t first_pc = 0;          ///< The number of its first step among all kernels'. It begins a line.
  unsigned number_reads = 0;           ///< Dimensions in which it asks for a work-item's number in its group.
  bool reads_parameters = false;
};

/// Without `by_line`, the profile has one row.
Steps decode(const exec::Program& program, const config::Config& config, bool by_line);

}  // namespace warpsim::timing
