// The laps of atomics that are loops of compare-and-swap.
#include "timing/core/swap_loops.hpp"

#include <gtest/gtest.h>

namespace warpsim::timing {
namespace {

exec::Row words_apart(unsigned words) {
  exec::Row addresses;
  for (unsigned lane = 0; lane < exec::kWarpSize; ++lane) addresses[lane] = 4 * words * lane;
  return addresses;
}

TEST(SwapLoops, AWarpTakesALapForEachLaneOnItsBusiestBank) {
  for (const auto& [apart, laps] : {std::pair(0U, 32U), {1, 1}, {4, 4}})
    EXPECT_EQ(SwapLoops().start(words_apart(apart), 0, exec::kAllLanes, 0, 0, 40).own, laps);
}

TEST(SwapLoops, WarpsWaitOnlyForTheChangesOfTheirOwnGroupsWord) {
  SwapLoops loops;
  const auto start = [&](std::uint32_t offset, unsigned seat) {
    const SwapLoops::Laps laps = loops.start(words_apart(0), offset, 0xf, seat, 100, 40);
    return std::pair(laps.others, laps.wasted);
  };
  const std::pair<Cycle, double> alone{260, 0}, second{420, 6.4};
  EXPECT_EQ(start(0, 0), alone);
  EXPECT_EQ(start(0, 0), second);
  EXPECT_EQ(start(4, 0), alone);
  EXPECT_EQ(start(0, 1), alone);
}

}  // namespace
}  // namespace warpsim::timing
