// The coalescer, the banks and L1.
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "exec/ops/filter_load.hpp"
#include "timing/lone_unit.hpp"

namespace warpsim::timing {
namespace {

TEST(Coalescer, AgreesWithCountingWordByWord) {
  std::mt19937 random(5);
  Coalescer coalescer;
  for (int trial = 0; trial < 2000; ++trial) {
    exec::Access access =
        strided(Space::global, 4, random() % 40 * 4, random() % 4096 * 4, trial % 2 ? ~0U : random() | 1);
    if (trial % 3 == 0) {
      access.pattern = exec::Pattern::scattered;
      for (std::uint32_t& low : access.low.lanes) low = random() % (1 << trial % 20) * 4;
    }
    std::map<Line, Words> expected, found;
    exec::each_lane(access.lanes, [&](unsigned lane) {
      expected[access.low[lane] / 128] |= 1U << access.low[lane] / 4 % 32;
    });
    for (const LineAccess& line : coalescer.coalesce(access))
      ASSERT_TRUE(found.emplace(line.line, line.words).second);
    ASSERT_EQ(found, expected);
    std::array<unsigned, 32> depths{};
    for (const auto& line : expected) exec::each_lane(line.second, [&](unsigned bank) { ++depths[bank]; });
    ASSERT_EQ(coalescer.passes(access, 1), std::ranges::max(depths));
    ASSERT_TRUE(!is_free_of_conflicts(access) || std::ranges::max(depths) == 1);
  }
}

TEST(LocalMemory, TakesAPassForEachConflict) {
  struct Case {
    Use use;
    unsigned size, stride, passes;
  };
  for (const Case& c : std::initializer_list<Case>{{Use::load, 4, 0, 1},
                                                   {Use::load, 4, 4, 1},
                                                   {Use::load, 4, 8, 2},
                                                   {Use::load, 4, 128, 32},
                                                   {Use::load, 4, 132, 1},
                                                   {Use::load, 8, 8, 2},
                                                   {Use::load, 8, 0, 1},
                                                   {Use::load, 16, 0, 2},
                                                   {Use::store, 16, 0, 4},
                                                   {Use::load, 16, 32, 8},
                                                   {Use::atomic, 4, 0, 32},
                                                   {Use::atomic, 4, 4, 1}}) {
    Unit unit;
    const exec::Access access = strided(Space::shared, c.size, c.stride);
    EXPECT_EQ(unit.issue(access, {c.use}, 100).ready, 120 + 2 * (c.passes - 1))
        << c.size << " by " << c.stride;
    EXPECT_EQ(unit.issue(access, {c.use}, 100).started, 100 + c.passes);
  }
}

TEST(L1, AMissWaitsForItsReplyAndThenHits) {
  Unit unit;
  const exec::Access access = strided(Space::global, 4, 4);
  EXPECT_EQ(unit.issue(access, {Use::load}, 100).ready, kNever);
  EXPECT_EQ(unit.issue(access, {Use::load}, 110).ready, kNever);
  ASSERT_EQ(unit.sent().size(), 1U) << "The second load joins the first.";
  EXPECT_EQ(unit.sent()[0].time, 100U);
  EXPECT_EQ(unit.answer(300), (std::vector<Cycle>{330, 331}));
  EXPECT_EQ(unit.issue(access, {Use::load}, 400).ready, 430U);
  EXPECT_EQ(unit.tally[Counted::l1_misses], 4U);
  EXPECT_EQ(unit.tally[Counted::l1_hits], 4U);
  EXPECT_EQ(unit.tally[Counted::l1_merges], 4U);
}

TEST(L1, AWarpsMissesCompleteInOrder) {
  Unit unit;
  for (const Address address : {0, 128}) unit.issue(strided(Space::global, 4, 0, address), {Use::load}, 0);
  const Packet first = unit.sent().front();
  unit.sent().erase(unit.sent().begin());
  EXPECT_TRUE(unit.answer(200).empty());
  unit.sent() = {first};
  EXPECT_EQ(unit.answer(500), (std::vector<Cycle>{530, 531}));
}

TEST(L1, LoadsThatWaitedTakeACycleMoreAndThenMakeTheirPassesInTurn) {
  Unit unit;
  unit.issue(strided(Space::global, 4, 16), {Use::load}, 100);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 16, 4), {Use::load}, 100).started, 105U);
  const std::vector<Cycle> ready = unit.answer(300);
  EXPECT_EQ(ready.at(1), ready.at(0) + 4);
  unit.issue(strided(Space::global, 4, 16), {Use::load}, 400);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 16), {Use::load}, 400).started, 404U);
}

TEST(L1, FetchesOnlyTheSectorsThatItLacks) {
  Unit unit;
  unit.issue(strided(Space::global, 4, 0, 36), {Use::load}, 0);
  unit.answer(200);
  unit.issue(strided(Space::global, 4, 4), {Use::load}, 300);
  EXPECT_EQ(unit.sent().at(0).words, 0xffff00ffU);
}

TEST(L1, ScatteredLinesLeaveAndReturnAtTheirPortsRates) {
  Unit unit;
  unit.issue(strided(Space::global, 4, 132), {Use::load}, 100);
  EXPECT_EQ(unit.sent().back().time, 131U);
  // 32 sectors at two a cycle, then the latency and the eight cycles of looking up tags.
  EXPECT_EQ(unit.answer(400), std::vector<Cycle>{415 + 30 + 7});
}

TEST(L1, PushesBackWhenItsQueueOrMshrsAreFull) {
  Unit unit;
  unit.issue(strided(Space::global, 4, 132), {Use::load}, 100);
  EXPECT_TRUE(unit.has_room());
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 132, 8192), {Use::load}, 100).started, 132U - 16);
  EXPECT_FALSE(unit.has_room());
  unit.answer(400);
  EXPECT_TRUE(unit.has_room());
}

TEST(L1, LinesInOneBankOfTagsAreLookedUpOneAtATime) {
  const auto cycles = [](exec::Mask lanes) {
    Unit unit("l1.tag_banks=4");
    return unit.issue(strided(Space::global, 4, 132, 0, lanes), {Use::load}, 0).passed;
  };
  EXPECT_EQ(cycles(0xf), 1U);
  EXPECT_EQ(cycles(1 | 1 << 5 | 1 << 10 | 1 << 15), 4U);
}

TEST(L1, VolatileLoadsAndAtomicsGoToL2) {
  Unit unit;
  const exec::Access access = strided(Space::global, 4, 0);
  unit.issue(access, {Use::store}, 0);
  EXPECT_EQ(unit.issue(access, {.kind = Use::load, .is_volatile = true}, 10).ready, kNever);
  EXPECT_EQ(unit.issue(access, {.kind = Use::atomic, .has_result = true}, 20).ready, kNever);
  EXPECT_EQ(+unit.sent().back().operations, 32);
  EXPECT_LT(unit.issue(access, {.kind = Use::atomic, .is_combined = true}, 30).ready, kNever);
  EXPECT_EQ(+unit.sent().back().operations, 1);
  EXPECT_EQ(unit.answer(300).size(), 2U);
}

TEST(ConstantCache, ServesAnAddressAtATimeFromTwoLevels) {
  Unit unit;
  const auto load = [&](const exec::Access& access, Cycle now) {
    return unit.issue(access, {Use::load}, now, true).ready;
  };
  EXPECT_EQ(load(strided(Space::constant, 4, 0), 0), kNever);
  EXPECT_EQ(load(strided(Space::constant, 4, 0, 4), 1000), 1025U);
  EXPECT_EQ(load(strided(Space::constant, 4, 0, 64), 2000), 2075U);
  EXPECT_EQ(load(strided(Space::constant, 4, 4), 3000), 3025U + 31 * 2);
}

TEST(Texture, AddsItsLatencyAndInterval) {
  Unit unit;
  const exec::Access access = strided(Space::global, 1, 0);
  unit.issue(access, {Use::store}, 0);
  EXPECT_EQ(unit.issue(access, {.is_image = true}, 100).ready, 230U);
  EXPECT_EQ(unit.issue(access, {.is_image = true}, 100).ready, 238U);
}

TEST(Texture, AStoreTakesAnIntervalAndNeverMerges) {
  Unit unit("l1.merge_cycles=100");
  const MemoryUse write{.kind = Use::store, .is_image = true};
  unit.issue(strided(Space::global, 4, 0), write, 100);
  EXPECT_EQ(unit.issue(strided(Space::global, 4, 0, 4), write, 100).started, 108U);
  EXPECT_EQ(unit.sent().size(), 2U);
}

TEST(Texture, ASectorOfATileHasTwoRowsAndALineFour) {
  const exec::Tiling tiled{1 << 20, 1000};
  const auto at = [&](Address x, Address y) { return tiled(tiled.start + y * 1000 + x) - tiled.start; };
  EXPECT_EQ((std::array{at(15, 1), at(16, 0), at(31, 3), at(0, 4), at(32, 0), at(64, 0), at(0, 8)}),
            (std::array<Address, 7>{31, 32, 127, 128, 256, 512, 8192}));
}

TEST(Texture, TakesLongerForWideTexelsSlicesAndDistantLanes) {
  const auto turns = [](unsigned texel_bytes, unsigned corners, std::uint64_t step) {
    exec::ops::FilterLoad load;
    for (unsigned lane = 0; lane < exec::kWarpSize; ++lane)
      load.add(lane, {{lane * step * texel_bytes}, corners}, 4096, texel_bytes);
    return load.turns();
  };
  EXPECT_EQ((std::array{turns(4, 4, 1), turns(1, 4, 4), turns(4, 8, 1), turns(8, 1, 4)}),
            (std::array<std::uint8_t, 4>{8, 8, 16, 32}));
  EXPECT_EQ((std::array{turns(16, 1, 1), turns(16, 4, 1), turns(16, 4, 4)}),
            (std::array<std::uint8_t, 3>{16, 32, 64}));

  Unit unit;
  exec::Access access = strided(Space::global, 1, 0);
  unit.issue(access, {Use::store}, 0);
  access.filter_turns = 32;
  unit.issue(access, {.is_image = true}, 100);
  EXPECT_EQ(unit.issue(access, {.is_image = true}, 100).ready, 230U + 32);
}

TEST(Copies, OneThatPassesL1ByTakesOnePassOverTheBanks) {
  Unit unit("l1.fill_cycles=1");
  unit.issue(strided(Space::global, 16, 64), {.is_volatile = true, .is_copy = true}, 100);
  EXPECT_EQ(unit.issue(strided(Space::shared, 4, 4), {Use::load}, 100).started, 101U);
}

}  // namespace
}  // namespace warpsim::timing
