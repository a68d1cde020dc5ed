// A column of L2, with this test in the place of the cores and of DRAM. Even lines are at home with even
// cores.
#include "timing/memory/l2_column.hpp"

#include <gtest/gtest.h>

#include "timing/round_gpu.hpp"

namespace warpsim::timing {
namespace {

using Kind = Packet::Kind;
using Times = std::vector<Cycle>;
constexpr Words kAll = ~Words{0};

class Column {
 public:
  explicit Column(const std::string& changes = "")
      : config_(round_gpu("core.count=2 crossbar.clusters=2 " + changes)) {}

  /// Returns the times of the replies.
  Times ask(Cycle time, Kind kind, Line line, Words words, std::uint16_t core = 0, unsigned count = 1) {
    for (; count > 0; --count) {
      column_.post_request({.time = time,
                            .line = line,
                            .words = words,
                            .adds_floats = adds_floats,
                            .takes_halves = takes_halves,
                            .core = core,
                            .kind = kind,
                            .operations = 3});
    }
    return run(time);
  }
  Times answer_dram(Cycle time) {
    for (Packet packet : std::exchange(to_dram(), {})) {
      packet.time = time;
      column_.post_dram_reply(packet);
    }
    return run(time);
  }
  std::vector<Packet>& to_dram() { return column_.dram_requests; }

  bool adds_floats = false, takes_halves = false;

 private:
  Times run(Cycle time) {
    std::vector<Packet> replies;
    column_.open_until(time + 1, room_);
    column_.run(replies);
    Times times;
    for (const Packet& reply : replies) times.push_back(reply.time);
    return times;
  }

  SortingRoom room_;
  config::Config config_;
  Layout layout_{config_};
  L2Column column_{config_, layout_};
};

TEST(L2, AMissFetchesABurstOnceForAllWhoWait) {
  Column l2;
  EXPECT_EQ(l2.ask(0, Kind::read, 2, 0xff), Times{});
  EXPECT_EQ(l2.ask(5, Kind::read, 2, 0xff00, 1), Times{});
  ASSERT_EQ(l2.to_dram().size(), 1U);
  EXPECT_EQ(l2.to_dram()[0].words, 0xffffU);
  EXPECT_EQ(l2.answer_dram(500), (Times{700, 800}));
}

TEST(L2, FarStoresToPartOfOneSectorTakeTheirHomesTimeToo) {
  for (const auto& [words, answered] : {std::pair(Words{1}, 204U), std::pair(Words{0xff}, 200U)}) {
    Column l2;
    l2.ask(0, Kind::write, 2, words, 1, 2);
    EXPECT_EQ(l2.ask(0, Kind::write, 2, words).back(), answered);
  }
}

TEST(L2, AFarWriteLeavesACopyOfItsWholeSectorsOnly) {
  Column l2;
  l2.ask(0, Kind::write, 2, 0x0fff, 1);
  l2.ask(50, Kind::write, 2, 0xf000, 1);
  EXPECT_EQ(l2.ask(100, Kind::read, 2, 0x00ff, 1), Times{300});
  EXPECT_EQ(l2.ask(200, Kind::read, 2, 0xff00, 1), Times{500});
}

TEST(L2, HitsQueueForTheSlice) {
  Column l2;
  l2.ask(0, Kind::write, 2, kAll);
  EXPECT_EQ(l2.ask(100, Kind::read, 2, kAll, 0, 3), (Times{300, 302, 304}));
  EXPECT_EQ(l2.ask(200, Kind::read, 2, 0xff, 0, 3), (Times{400, 401, 402}));
  EXPECT_EQ(l2.ask(300, Kind::write, 2, kAll, 0, 2), (Times{500, 504}));
  EXPECT_TRUE(l2.to_dram().empty()) << "Writes fetch nothing.";
}

TEST(L2, AFarReadLeavesACopyUntilTheLineIsWritten) {
  Column l2;
  l2.ask(0, Kind::write, 2, kAll);
  EXPECT_EQ(l2.ask(100, Kind::read, 2, kAll, 1), Times{400});
  EXPECT_EQ(l2.ask(200, Kind::read, 2, kAll, 1), Times{400});
  l2.ask(300, Kind::write, 2, 1);
  EXPECT_EQ(l2.ask(400, Kind::read, 2, 0xff00, 1), Times{600});
  EXPECT_EQ(l2.ask(500, Kind::read, 2, 0xff, 1), Times{800});
}

TEST(L2, ADroppedCopyTakesTwoCrossingsToComeBack) {
  Column l2;
  l2.ask(0, Kind::write, 2, kAll);
  l2.ask(100, Kind::read, 2, kAll, 1);
  l2.ask(300, Kind::write, 2, 1);
  EXPECT_EQ(l2.ask(310, Kind::uncached_read, 2, 0xff, 1, 2), (Times{700, 700}));
  EXPECT_EQ(l2.ask(320, Kind::uncached_read, 2, 0xff, 0), Times{520}) << "The home has the words.";
}

TEST(L2, AtomicsAreDoneAtHomeOneAfterAnother) {
  Column l2;
  l2.ask(0, Kind::write, 2, kAll);
  EXPECT_EQ(l2.ask(100, Kind::reduction, 2, 1, 0, 2), (Times{300, 306}));
  EXPECT_EQ(l2.ask(200, Kind::atomic, 2, 1, 1, 2), (Times{500, 509}));
}

TEST(L2, EqualReadsFromOneClusterAreServedTogether) {
  Column l2("l2.merged_reads=2");
  l2.ask(0, Kind::write, 2, kAll);
  EXPECT_EQ(l2.ask(100, Kind::read, 2, kAll, 0, 3), (Times{300, 300, 302}));
}

TEST(L2, WritesBackWhatItEvicts) {
  Column l2("l2.size=1KiB l2.ways=4");
  for (const Line line : {2, 4, 6, 8, 10}) l2.ask(line * 10, Kind::write, line, 0xff);
  ASSERT_EQ(l2.to_dram().size(), 1U);
  EXPECT_EQ(l2.to_dram()[0].line, 2U);
  EXPECT_TRUE(l2.to_dram()[0].writes());
}

TEST(L2, AFillWaitsForTheDirtyLineThatItPushesOut) {
  Column l2("l2.size=1KiB l2.ways=4");
  for (const Line line : {2, 4, 6, 8}) l2.ask(line * 10, Kind::write, line, kAll);
  l2.ask(100, Kind::read, 10, kAll);
  EXPECT_EQ(l2.answer_dram(500), Times{500 + 150 + 200});
}

TEST(L2, ReadsDramBeforeItWritesBackPartOfASector) {
  Column l2("l2.size=1KiB l2.ways=4");
  for (const Line line : {2, 4, 6, 8, 10}) l2.ask(line * 10, Kind::write, line, 1);
  ASSERT_EQ(l2.to_dram().size(), 2U);
  EXPECT_EQ(std::pair(l2.to_dram()[0].writes(), l2.to_dram()[1].writes()), std::pair(false, true));
  l2.answer_dram(500);
  EXPECT_EQ(l2.ask(600, Kind::read, 2, 1), Times{}) << "That read brings nothing back into L2.";
}

TEST(L2, WhatCrossesBetweenPartitionsSharesALink) {
  Column l2("l2.link_flits=0.25");
  EXPECT_EQ(l2.ask(0, Kind::write, 2, kAll, 0, 2), (Times{200, 204}));
  EXPECT_EQ(l2.ask(100, Kind::write, 4, kAll, 1, 2), (Times{400, 416}));
  EXPECT_EQ(l2.ask(110, Kind::read, 2, kAll, 1), Times{432});
  EXPECT_EQ(l2.ask(120, Kind::read, 2, kAll, 1), Times{320}) << "The copy needs no link.";
}

TEST(L2, AnAtomicOnWholeSectorsTakesAClockForEach) {
  Column l2("l2.write_clocks=0.25");
  l2.ask(0, Kind::write, 2, kAll);
  EXPECT_EQ(l2.ask(100, Kind::reduction, 2, 0xffffff, 0, 2), (Times{300, 303}));
}

TEST(L2, SumsOfFloatsInOneSectorWaitForEachOther) {
  Column l2("l2.atomic_clocks=1 l2.write_clocks=0.25");
  l2.ask(0, Kind::write, 2, kAll);
  l2.adds_floats = true;
  EXPECT_EQ(l2.ask(100, Kind::reduction, 2, 1, 0, 3), (Times{300, 309, 318}));
  EXPECT_EQ(l2.ask(101, Kind::reduction, 2, 0x100), Times{309}) << "Another sector's go ahead.";
  EXPECT_EQ(l2.ask(200, Kind::reduction, 2, 0x10101, 0, 3), (Times{400, 403, 406}));
}

TEST(L2, SwapsAndSumsOfDoublesTakeHalfASectorAtATime) {
  Column l2("l2.atomic_clocks=1 l2.write_clocks=0.25");
  l2.ask(0, Kind::write, 2, kAll);
  l2.takes_halves = true;
  EXPECT_EQ(l2.ask(100, Kind::reduction, 2, 0xffffff, 0, 3), (Times{300, 306, 312}));
  EXPECT_EQ(l2.ask(200, Kind::reduction, 2, 0x0f0f0f, 0, 3), (Times{400, 403, 406}));
}

TEST(L2, AnAtomicOnEightBytesIsOneFlit) {
  const auto flits = [](Words words) {
    return Packet{.words = words, .kind = Kind::reduction, .operations = 1}.request_flits();
  };
  EXPECT_EQ((std::array{flits(2), flits(3U << 30), flits(6), flits(0xf)}), (std::array{1U, 1U, 2U, 2U}));
}

TEST(L2, StallsWhileItsMshrsAreFull) {
  Column l2("l2.mshrs=4");
  l2.ask(0, Kind::write, 100, kAll);
  for (const Line line : {2, 4, 6, 8}) l2.ask(line * 10, Kind::read, line, kAll);
  EXPECT_EQ(l2.ask(100, Kind::read, 100, kAll), Times{});
  EXPECT_EQ(l2.answer_dram(500), Times(5, 700));
}

}  // namespace
}  // namespace warpsim::timing
