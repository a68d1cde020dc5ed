// A profile's counts by the file and line that each instruction was written on, wherever it was inlined.
#pragma once

#include "stats/launch_stats.hpp"

namespace warpsim::report {

struct Place {
  unsigned file = 0;  ///< In the kernel's code. The first is its own.
  unsigned line = 0;  ///< 0 is none.
  auto operator<=>(const Place&) const = default;
};

class Places {
 public:
  /// Without the code, other files' counts stay with the lines that called them.
  Places(const std::optional<stats::Profile>& profile, const stats::Code* code);

  const std::map<Place, stats::LineProfile>& counts() const { return counts_; }

  /// "line 7", "PTX line 40" or "line 3 of helpers.h". Empty for no line.
  std::string name(Place place) const;
  /// " on line 3 of helpers.h (called from line 7)".
  std::string on(Place place) const;

  /// The line with most of something. It is no line if none has any.
  template <typename Amount>
  Place with_most(Amount amount) const {
    std::pair<double, Place> most;
    for (const auto& [place, line] : counts_) {
      if (place.line != 0 && amount(line) > most.first) most = {amount(line), place};
    }
    return most.second;
  }

  template <typename Amount>
  double sum(Amount amount) const {
    double total = 0;
    for (const auto& [place, line] : counts_) total += amount(line);
    return total;
  }

 private:
  const stats::Code* code_;
  bool of_ptx_ = false;
  std::map<Place, stats::LineProfile> counts_;
  /// For a line of another file: the most slots that it took for one line of the kernel's own, and that line.
  std::map<Place, std::pair<double, unsigned>> callers_;
};

double issue_slots(const stats::LineProfile& line);

}  // namespace warpsim::report
