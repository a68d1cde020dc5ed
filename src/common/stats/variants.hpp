// The variants of a kernel: launches of one name that differ in how they were built or grouped. Each is
// labelled by what sets it apart, and those that do one job are ranked.
#pragma once

#include <span>

#include "stats/launch_stats.hpp"

namespace warpsim::stats {

/// A sum over launches, with its bounds. A launch without an estimate counts its cycles for both.
struct CycleSum {
  Count cycles = 0, low = 0, high = 0;
  Breakdown methods;  ///< How many launches each method of estimating gave.

  void add(const LaunchStats& launch);
  CycleSum& operator+=(const CycleSum& more);
  /// "1200 to 1260", or empty if the bounds are the same.
  std::string interval() const;
  /// "3 exact, 97 similar".
  std::string describe_methods() const;
};

using Traits = std::vector<std::string>;

/// Launches of one kernel are of one variant if this is the same.
std::string variant_key(const LaunchStats& launch);

struct Variant {
  Variant() = default;
  /// From its first launch, which is yet to be added. `source` is the kernel's text, if that is known.
  Variant(const LaunchStats& launch, std::string_view source);
  /// `ordinal` rises from each launch of the kernel to the next.
  void add(const LaunchStats& launch, Count ordinal);
  Variant& operator+=(const Variant& more);

  bool can_be_ranked() const { return timed == launches && failed == 0 && sum.cycles > 0; }
  double cycles_each() const { return ratio(sum.cycles, launches); }

  /// In the order in which they are used for its label: its build options, the macros that its source
  /// defines, its local size, its local memory, and how it was simulated, which is the caller's to fill in.
  Traits options, macros, local_size, local_bytes, setting;
  std::string label;  ///< Empty for a kernel's only variant.

  Count launches = 0, timed = 0, failed = 0;
  Count first = 0, last = 0;  ///< Ordinals.
  bool has_source = false;
  double work_items = 0;
  CycleSum sum;
};

/// Takes all the variants of one kernel, in the order of their first launches.
void label_variants(std::span<Variant* const> variants);

struct Contest {
  std::vector<std::size_t> rivals;  ///< Places among the variants, the fastest first.
  std::size_t ties = 0;             ///< So many are as fast as the first, which is one of them.
};

/// Variants compete if they had one setting, and aren't the steps of one job. docs/report.md has the rule.
/// There are no rivals unless there are two.
Contest rank_variants(std::span<Variant* const> variants);

}  // namespace warpsim::stats
