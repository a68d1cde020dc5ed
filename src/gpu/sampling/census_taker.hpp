// Counts what a launch's groups do while it runs functionally.
#pragma once

#include <algorithm>
#include <deque>
#include <utility>

#include "sampling/work.hpp"

namespace warpsim::sampling {

class CensusTaker {
 public:
  CensusTaker(std::uint64_t groups, std::uint64_t cluster)
      : cluster_(cluster),
        segment_((groups / cluster + Census::kSegments - 1) / Census::kSegments * cluster) {}

  /// So many groups have run, with these totals. Call it with 0 first, and after each cluster.
  void note(std::uint64_t groups, std::uint64_t instructions, std::uint64_t sectors) {
    const Work now{static_cast<double>(groups), static_cast<double>(instructions),
                   static_cast<double>(sectors)};
    Work since = now;
    since += std::exchange(before_, now) * -1;
    if (since.groups == 0) return;
    const std::uint64_t first = groups - cluster_;
    if (first % segment_ == 0) {
      census_.segments.emplace_back();
      census_.peaks.emplace_back();
    }
    census_.segments.back() += since;
    census_.work += since;
    const double each = since.instructions / since.groups;
    if (each >= census_.peaks.back().second) census_.peaks.back() = {first, each};
    census_.longest_instructions = std::max(census_.longest_instructions, each);
    for (std::uint64_t rank = 0; rank < cluster_; ++rank) last_.push_back(each);
    while (last_.size() > Census::kLastGroups) last_.pop_front();
  }

  Census finish() {
    census_.last_groups.assign(last_.begin(), last_.end());
    return std::move(census_);
  }

 private:
  std::uint64_t cluster_, segment_;
  Work before_;
  Census census_;
  std::deque<double> last_;
};

}  // namespace warpsim::sampling
