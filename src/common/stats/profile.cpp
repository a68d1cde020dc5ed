// Adds up a profile's lines, and merges its intervals.
#include "stats/profile.hpp"

namespace warpsim::stats {

LineProfile& LineProfile::operator+=(const LineProfile& more) {
  for (const auto& [name, count] : line_counts) this->*count += more.*count;
  for (const auto& [reason, slots] : more.stalls) add(stalls, reason, slots);
  return *this;
}

void Profile::coarsen(std::size_t max_intervals) {
  while (activity.size() > std::max<std::size_t>(max_intervals, 1)) {
    activity.resize((activity.size() + 1) / 2 * 2);
    for (std::size_t i = 0; i < activity.size() / 2; ++i) {
      const Activity first = activity[2 * i], second = activity[2 * i + 1];
      activity[i] = {first.warp_instructions + second.warp_instructions,
                     first.warp_cycles + second.warp_cycles, first.l2_sectors + second.l2_sectors,
                     first.dram_bytes + second.dram_bytes};
    }
    activity.resize(activity.size() / 2);
    interval *= 2;
  }
}

}  // namespace warpsim::stats
