// How stores merge and leave a core.
#include <gtest/gtest.h>

#include "timing/lone_unit.hpp"

namespace warpsim::timing {
namespace {

TEST(L1, StoresGoThroughAndMergeWhileTheyQueue) {
  Unit unit("l1.merge_cycles=10");
  unit.issue(strided(Space::global, 4, 132, 0, 0xff), {Use::store}, 100);
  unit.issue(strided(Space::global, 4, 132, 4, 0x80), {Use::store}, 101);
  ASSERT_EQ(unit.sent().size(), 8U);
  EXPECT_EQ(unit.sent().back().time, 114U + 10) << "A partial sector takes two flits, and then it lingers.";
  EXPECT_EQ(unit.sent().back().words, 3U << 7);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 0), {Use::load}, 200).ready, 230U);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 0, 4), {Use::load}, 201).ready, kNever);
}

TEST(L1, AStoreJoinsOnlyWhatIsNearAndRecent) {
  const auto requests = [](const std::string& changes, Cycle later) {
    Unit unit(changes);
    unit.issue(strided(Space::global, 4, 132, 0, 0xf), {Use::store}, 100);
    unit.issue(strided(Space::global, 4, 0, 4), {Use::store}, later);
    return unit.sent().size();
  };
  EXPECT_EQ(requests("l1.merge_cycles=50 l1.merge_flits=8", 149), 4U);
  EXPECT_EQ(requests("l1.merge_cycles=50 l1.merge_flits=8", 150), 5U);
  EXPECT_EQ(requests("l1.merge_cycles=50 l1.merge_flits=7", 149), 5U);
  EXPECT_EQ(requests("l1.merge_cycles=50 l1.merge_gap=20", 120), 4U);
  EXPECT_EQ(requests("l1.merge_cycles=50 l1.merge_gap=20", 121), 5U);
}

TEST(L1, AQueuedStoreIsLeftAloneOnceReadsFollowItButNotByItsWarpsNextStore) {
  const auto stores = [](bool reads_follow, bool follows_store) {
    Unit unit("l1.merge_cycles=100 l1.merge_gap=5 crossbar.request_flits=0.02");
    unit.issue(strided(Space::global, 4, 0, 4096), {Use::load}, 0);
    unit.issue(strided(Space::global, 4, 0), {Use::store}, 0);
    if (reads_follow) unit.issue(strided(Space::global, 4, 0, 8192), {Use::load}, 0);
    unit.issue(strided(Space::global, 4, 0), {.kind = Use::store, .follows_store = follows_store}, 20);
    return std::ranges::count_if(unit.sent(), &Packet::writes);
  };
  EXPECT_EQ((std::array{stores(false, false), stores(true, false), stores(true, true)}),
            (std::array<std::ptrdiff_t, 3>{1, 2, 1}));
}

TEST(L1, ANarrowStoreJoinsOnlyTheLastEightRequests) {
  const auto requests = [](bool is_narrow, exec::Mask lanes) {
    Unit unit("l1.merge_cycles=50");
    for (const Address address : {0, 1})
      unit.issue(strided(Space::global, 1, 132, address, lanes), {.kind = Use::store, .is_narrow = is_narrow},
                 0);
    return unit.sent().size();
  };
  EXPECT_EQ((std::array{requests(true, 0xff), requests(true, 0x1ff), requests(false, 0x1ff)}),
            (std::array<std::size_t, 3>{8, 18, 9}));
}

TEST(L1, WordsOfPrivateMemoryMergeButBytesDoNot) {
  for (const bool is_narrow : {false, true}) {
    Unit unit("l1.merge_cycles=50");
    for (const Cycle now : {0, 5})
      unit.issue(strided(Space::stack, is_narrow ? 1 : 4, 0), {.kind = Use::store, .is_narrow = is_narrow},
                 now);
    EXPECT_EQ(unit.sent().size(), is_narrow ? 2U : 1U);
  }
}

TEST(L1, ALoadWaitsForAStoresDataToLeaveButAStoreDoesNot) {
  for (const auto& [use, started] : {std::pair(Use::load, 116U), std::pair(Use::store, 102U)}) {
    Unit unit;
    unit.issue(strided(Space::global, 4, 132, 0, 0xff), {Use::store}, 100);
    EXPECT_EQ(unit.issue(strided(Space::global, 4, 4), {use}, 100).started, started);
  }
}

TEST(L1, ALoadDoesNotWaitForAnImagesDataToLeave) {
  Unit unit("texture.interval=1");
  unit.issue(strided(Space::global, 4, 132, 0, 0xff), {.kind = Use::store, .is_image = true}, 100);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 4), {Use::load}, 100).started, 102U);
}

TEST(L1, AStoreThatCompletesASectorMakesRoomForOneThatWaits) {
  Unit unit("l1.max_writes=2 l1.merge_cycles=100");
  unit.issue(strided(Space::global, 4, 4, 0, 0x0f), {Use::store}, 0);
  unit.issue(strided(Space::global, 4, 0, 1024), {Use::store}, 10);
  unit.issue(strided(Space::global, 4, 4, 0, 0xf0), {Use::store}, 50);
  ASSERT_EQ(unit.sent().size(), 2U);
  EXPECT_EQ(unit.sent()[1].time, 50U + 100);
}

TEST(L1, RequestsWaitBehindUnacknowledgedWritesAndMergeMeanwhile) {
  Unit unit("l1.max_writes=4 crossbar.queue=2");
  for (const Address address : {0, 128, 128, 128})
    unit.issue(strided(Space::global, 4, 4, address), {Use::store}, 0);
  EXPECT_TRUE(unit.has_room());
  unit.issue(strided(Space::global, 4, 0, 1024), {Use::load}, 0);
  EXPECT_FALSE(unit.has_room());
  EXPECT_EQ(unit.sent().size(), 1U);
  unit.answer(300);
  ASSERT_EQ(unit.sent().size(), 2U);
  EXPECT_EQ(unit.sent()[0].time, 300U);
  EXPECT_EQ(unit.sent()[1].time, 304U);
}

}  // namespace
}  // namespace warpsim::timing
