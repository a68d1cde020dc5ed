// The ways in which a line can take more of some work than it needs.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "stats/profile.hpp"

namespace warpsim::report {

using stats::LineProfile;
using stats::ratio;

/// Of a kind of work, for its waste to be named.
inline constexpr double wasted_share = 0.33;

struct Waste {
  const char* cause;
  double (*spent)(const LineProfile&);
  double (*needed)(const LineProfile&);
  std::string (*describe)(const LineProfile&);
  const char* advice;

  double excess(const LineProfile& line) const { return std::max(spent(line) - needed(line), 0.0); }
  bool is_large_in(const LineProfile& line) const { return ratio(excess(line), spent(line)) >= wasted_share; }
};

inline constexpr Waste bank_conflicts{
    "bank conflicts", [](const LineProfile& line) -> double { return line.local_passes; },
    [](const LineProfile& line) -> double { return line.local_ideal_passes; },
    [](const LineProfile& line) {
      return fmt::format(
          "a warp's access to local memory takes {:.3g} passes on average, where {:.3g} would do",
          ratio(line.local_passes, line.local_accesses), ratio(line.local_ideal_passes, line.local_accesses));
    },
    "Pad the array's rows by one element, or let neighbouring work-items take neighbouring words."};

inline constexpr Waste uncoalesced{
    "uncoalesced accesses", [](const LineProfile& line) -> double { return line.global_sectors; },
    [](const LineProfile& line) -> double { return line.global_ideal_sectors; },
    [](const LineProfile& line) {
      return fmt::format(
          "a warp's access to global memory touches {:.3g} sectors on average, where {:.3g} would do",
          ratio(line.global_sectors, line.global_accesses),
          ratio(line.global_ideal_sectors, line.global_accesses));
    },
    "Let neighbouring work-items take neighbouring addresses: swap the indices, keep each field in an array "
    "of its own, or go through local memory."};

inline constexpr Waste divergence{
    "divergence", [](const LineProfile& line) -> double { return line.warp_instructions; },
    [](const LineProfile& line) { return line.thread_instructions / 32.0; },
    [](const LineProfile& line) {
      return fmt::format("{:.3g} of a warp's 32 work-items are active",
                         ratio(line.thread_instructions, line.warp_instructions));
    },
    "Give the work-items of a warp the same path: sort or group the work, and even out the loops' lengths."};

inline constexpr Waste local_contention{
    "contended atomics", [](const LineProfile& line) -> double { return line.local_atomics; },
    [](const LineProfile& line) -> double { return line.local_atomics - line.local_atomic_conflicts; },
    [](const LineProfile& line) {
      return fmt::format("a warp's atomics on local memory take turns, {:.3g} of them on each address",
                         ratio(line.local_atomics, line.local_atomics - line.local_atomic_conflicts));
    },
    "Add up in a register or across the warp first, or keep several copies of the counters."};

}  // namespace warpsim::report
