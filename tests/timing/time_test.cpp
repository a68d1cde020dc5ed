// The parts that keep time: ports, links, mailboxes, sorters and the readiness of warps.
#include <gtest/gtest.h>

#include <random>

#include "timing/core/readiness.hpp"
#include "timing/mailbox.hpp"
#include "timing/memory/exchange.hpp"
#include "timing/memory/packet_sorter.hpp"
#include "warpsim/link.hpp"

namespace warpsim::timing {
namespace {

TEST(Port, KeepsFractionsOfCyclesAndForgetsIdleTime) {
  Port port;
  std::vector<Cycle> starts;
  for (const Cycle asked : {10, 10, 10, 10, 100}) starts.push_back(port.reserve(asked, Ticks::of(1.5)));
  EXPECT_EQ(starts, (std::vector<Cycle>{10, 11, 13, 14, 100}));
}

TEST(Link, GivesAnEarlierPacketTheRoomThatALaterOneLeft) {
  Link link;
  EXPECT_EQ(link.carry(640, Ticks::whole(32)), 640U);
  EXPECT_EQ(link.carry(0, Ticks::whole(20)), 0U);
  EXPECT_EQ(link.carry(0, Ticks::whole(4)), 20U);
  EXPECT_EQ(link.carry(640, Ticks::whole(1)), 672U);
}

TEST(Link, CarriesNoMoreThanItsRateUnderALongBacklog) {
  Link link;
  for (Cycle packet = 0; packet < 20'000; ++packet)
    ASSERT_EQ(link.carry(packet / 4, Ticks::whole(1)), packet);
}

TEST(Mailbox, DeliversByTimeThenByPosting) {
  struct Letter {
    Cycle time;
    unsigned number;
  };
  std::mt19937 random(1);
  Mailbox<Letter> mailbox;
  std::vector<std::pair<Cycle, unsigned>> posted, read;
  for (Cycle start = 0; start < 10'000; start += 100) {
    for (unsigned count = start < 9000 ? random() % 60 : 0; count > 0; --count) {
      posted.emplace_back(start + random() % 300, posted.size());
      mailbox.post({posted.back().first, posted.back().second});
    }
    mailbox.open_until(start + 100);
    for (; mailbox.next() < start + 100; mailbox.pop())
      read.emplace_back(mailbox.front().time, mailbox.front().number);
  }
  std::ranges::sort(posted);
  EXPECT_EQ(read, posted);
}

template <unsigned kBins>
void check_sorting() {
  std::mt19937 random(3);
  PacketSorter<&Packet::core, kBins> sorter(7);
  SortingRoom room;
  Fifo<Packet> sorted;
  std::vector<std::tuple<Cycle, unsigned, unsigned>> posted, taken;
  for (Cycle start = 0; start < 20'000; start += 100) {
    std::vector<Packet> packets(start < 9000 ? random() % (2 << start / 100 % 7) : 0);
    for (Packet& packet : packets) {
      // Some wait for longer than the bins take to come round.
      packet.time = start + random() % (random() % 4 == 0 ? 10'000 : 150);
      packet.core = random() % 7;
      packet.token = posted.size();
      posted.emplace_back(packet.time, packet.core, packet.token);
    }
    if constexpr (kBins == 1) {
      sorter.take_until(start + 100, room, sorted, [&](auto post) { post(packets); });
    } else {
      for (const Packet& packet : packets) sorter.post(packet);
      sorter.take_until(start + 100, room, sorted);
    }
    for (; !sorted.empty(); sorted.pop())
      taken.emplace_back(sorted.front().time, sorted.front().core, sorted.front().token);
    std::ranges::sort(posted);
    ASSERT_EQ(sorter.next(), taken.size() < posted.size() ? std::get<0>(posted[taken.size()]) : kNever);
    ASSERT_GE(sorter.next(), start + 100);
  }
  EXPECT_EQ(taken, posted);
}

TEST(PacketSorter, GivesEachWindowsByTimeThenSenderThenPosting) {
  check_sorting<1>();
  check_sorting<4>();
}

TEST(Exchange, GivesEachReceiverItsOwnInOrderOfSender) {
  Exchange exchange(3, 3);
  const auto column_of = [](const Packet& packet) { return packet.column; };
  const auto tokens_for = [&](unsigned receiver) {
    std::vector<unsigned> tokens;
    exchange.take(receiver, [&](std::span<const Packet> packets) {
      for (const Packet& packet : packets) tokens.push_back(packet.token);
    });
    return tokens;
  };
  exchange.send(2, std::vector<Packet>{{.token = 1, .column = 2}, {.token = 2}, {.token = 3, .column = 2}},
                column_of);
  exchange.send(0, std::vector<Packet>{{.token = 4, .column = 2}}, column_of);
  EXPECT_EQ(exchange.close(), 4U);
  EXPECT_EQ(tokens_for(0), std::vector{2U});
  EXPECT_FALSE(exchange.has_mail(1));
  EXPECT_EQ(tokens_for(2), (std::vector{4U, 1U, 3U}));
  EXPECT_EQ(exchange.close(), 0U);
  EXPECT_FALSE(exchange.has_mail(2));
}

TEST(Readiness, AgreesWithLookingAtEachWarpHoweverFarOffItsTimesAre) {
  std::mt19937 random(2);
  const std::array routes{Route::only(Pipe::alu), Route::only(Pipe::memory), Route::only(Pipe::fma),
                          Route::either_integer(), Route::either_fma()};
  for (const unsigned count : {1, 16, 33, 64}) {
    Readiness readiness;
    readiness.set_warp_count(count);
    std::vector<std::pair<Cycle, Route>> warps(count, {kNever, {}});
    Cycle now = 0;
    for (int round = 0; round < 3000; ++round) {
      const auto later = [&] { return now + random() % (round % 7 == 0 ? 2000 : 9); };
      const unsigned changed = random() % count;
      warps[changed] = {round % 5 == 0 ? kNever : later(), routes[random() % routes.size()]};
      readiness.set(changed, warps[changed].first, warps[changed].second);
      readiness.hold(routes[random() % routes.size()].first, later());
      const bool has_room = random() % 3 != 0;
      readiness.set_memory_room(has_room);
      const unsigned but = round % 2 == 0 ? Readiness::kNobody : random() % count;
      const auto time_of = [&](unsigned warp) {
        const auto [cycle, route] = warps[warp];
        if (warp == but || (!has_room && route.first == Pipe::memory)) return kNever;
        return std::max(
            {now, cycle, std::min(readiness.free_at(route.first), readiness.free_at(route.second))});
      };
      Cycle first = kNever;
      for (unsigned warp = 0; warp < count; ++warp) first = std::min(first, time_of(warp));
      const Readiness::Turn turn = readiness.next(now, but);
      ASSERT_EQ(std::min(turn.time, kNever), first == kNever ? kNever : std::min(first, readiness.horizon()));
      WarpSet ready = 0;
      for (unsigned warp = 0; warp < count; ++warp) ready |= WarpSet{time_of(warp) == first} << warp;
      ASSERT_TRUE(first >= readiness.horizon() || turn.ready == ready);
      now = first == kNever || round % 50 == 0 ? later() : turn.time;
      readiness.move_on(now);
    }
  }
}

}  // namespace
}  // namespace warpsim::timing
