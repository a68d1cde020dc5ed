// The parts of sampling that need no launch.
#include "common/kernels.hpp"
#include "device/kernel_code.hpp"
#include "sampling/data_dependence.hpp"
#include "sampling/footprint.hpp"
#include "sampling/recency.hpp"
#include "sampling/tail.hpp"
#include "sampling/work.hpp"

namespace warpsim::sampling {
namespace {

constexpr Address kSomewhere = Address{1} << 32;

std::vector<timing::Line> lines_of(const std::vector<LineUse>& uses) {
  std::vector<timing::Line> lines;
  lines.reserve(uses.size());
  for (const LineUse& use : uses) lines.push_back(use.line - timing::line_of(kSomewhere));
  return lines;
}

void stream(Recency& recency, Address first, std::uint64_t bytes) {
  const AddressRows rows{first, bytes};
  recency.usage().note(first, 1, false);  // So that the rest is news to L2 too.
  recency.note_transfer({&rows, 1}, {});
}

TEST(Recency, GivesEachUseOnceAndTheLatestLast) {
  Recency recency(config::load());
  recency.usage().note(kSomewhere + 128 * 9 + 32, 64, true);
  ++recency.usage().epoch;
  recency.usage().note(kSomewhere + 128 * 2, 128, false);
  const std::vector<LineUse> uses = recency.take_uses(100);
  EXPECT_EQ(lines_of(uses), (std::vector<timing::Line>{9, 2}));
  EXPECT_EQ(std::pair(uses[0].sectors + 0, uses[0].writes), std::pair(0b0110, true));
  EXPECT_EQ(std::pair(uses[1].sectors + 0, uses[1].writes), std::pair(0b1111, false));
  EXPECT_TRUE(recency.take_uses(100).empty());
}

TEST(Recency, SpreadsTheWritesOfAnEpochAmongItsReads) {
  Recency recency(config::load());
  recency.usage().note(kSomewhere, 128 * 5, false);
  recency.usage().note(kSomewhere + 128 * 10, 128 * 3, true);
  EXPECT_EQ(lines_of(recency.take_uses(100)), (std::vector<timing::Line>{10, 0, 1, 11, 2, 3, 12, 4}));
}

TEST(Recency, KeepsTheOrderWhenItsClockWraps) {
  constexpr std::uint64_t kBytes = std::uint64_t{1} << 30, kWanted = 1 << 17;
  Recency recency(config::load());
  stream(recency, kSomewhere, kBytes);
  std::vector<timing::Line> lines = lines_of(recency.take_uses(kWanted));
  ASSERT_EQ(lines.size(), kWanted);
  EXPECT_TRUE(std::ranges::is_sorted(lines));
  EXPECT_EQ(lines.back(), kBytes / 128 - 1);
  EXPECT_EQ(lines.front(), kBytes / 128 - kWanted);
  EXPECT_EQ(recency.coldness(recency.last_use(kSomewhere + kBytes - 1)), 0);
  EXPECT_EQ(recency.coldness(recency.last_use(kSomewhere + kBytes / 2)), 1);
  stream(recency, kSomewhere + kBytes, kBytes);
  recency.drop_idle_blocks();
  EXPECT_EQ(recency.usage().blocks[kSomewhere >> exec::Usage::kBlockShift], nullptr);
}

TEST(Warming, KeepsTheOrderOfLinesThatL2HasAlready) {
  const config::Config config = config::load("small");
  Crew crew(1);
  timing::MemorySystem memory(config, {}, crew, std::pmr::new_delete_resource());
  std::vector<LineUse> uses = strangers(config.l2.size, 0);
  const auto use = [&](std::size_t first, std::size_t count) {
    warm(memory, std::span(uses).subspan(first, count), config.l2.size);
  };
  const auto held = [&](std::size_t first, std::size_t count) {
    return std::ranges::count_if(std::span(uses).subspan(first, count), [&](const LineUse& each) {
      return memory.holds({.line = each.line, .words = ~timing::Words{0}});
    });
  };
  use(0, 3000);
  use(3000, 3000);
  use(0, 3000);
  use(6000, 5000);
  EXPECT_LT(2 * held(0, 3000), held(3000, 3000));
}

TEST(Footprint, CountsWhatGroupsShareOnceForTheWholeLaunch) {
  Footprint own, reread, table;
  for (std::uint32_t group = 0; group < 4; ++group) {
    for (std::uint32_t place = 0; place < 1000; ++place) {
      own.add(group * 1000 + place, group);
      reread.add(group * 1000 + place / 2, group);
      table.add(place * 64, group);
    }
  }
  EXPECT_DOUBLE_EQ(own.first_uses(10), 1);
  EXPECT_DOUBLE_EQ(reread.first_uses(10), 0.5);
  EXPECT_DOUBLE_EQ(table.first_uses(10), 1.0 / 40);
  EXPECT_DOUBLE_EQ(Footprint().first_uses(10), 1);
}

TEST(Tail, AFullCoreSharesItsRateAndALoneGroupKeepsItsOwn) {
  Trial trial{.rate = 8, .residents = 16, .lone_rate = 2};
  trial.stats.utilisation = {{"issue", 1.0}, {"dram", 0.0}};
  const auto cycles = [&](std::size_t groups) {
    return cycles_to_run_out(std::vector(groups, 1000.0), trial, 2, 16);
  };
  EXPECT_NEAR(cycles(16), 2000, 1);
  EXPECT_NEAR(cycles(32), 4000, 1);
  EXPECT_NEAR(cycles(1), 500, 10);
  EXPECT_NEAR(cycles(17), 2500, 10);
}

TEST(Tail, NoCoreOutrunsItsBusiestUnit) {
  // One of 100 cores had two groups, which hardly showed in the rate of all.
  Trial trial{.rate = 100, .residents = 101, .lone_rate = 0.99};
  trial.stats.cycles = 1000;
  trial.stats.warp_instructions = 100'000;
  trial.stats.utilisation = {{"issue", 1.0}};
  EXPECT_NEAR(cycles_to_run_out(std::vector(101, 1000.0), trial, 100, 200), 2000, 30);
}

TEST(Sketch, AStreamHasLittleAtHandThoughItsLastGroupsBeginWithTheirs) {
  Sketch sketch{.work = {.sectors = 1000}, .near_sectors = 100};
  EXPECT_DOUBLE_EQ(sketch.share_at_hand(), 1);
  sketch.cold_sectors = 900;
  EXPECT_DOUBLE_EQ(sketch.share_at_hand(), 0.1);
}

TEST(DataDependence, FollowsLoadedValuesToAddressesAndBranches) {
  testing_support::Gpu gpu;
  const device::Program program = testing_support::build(gpu, R"(
    kernel void plain(global float* a, int n) {
      float sum = 0;
      for (int i = 0; i < n; ++i) sum += a[i * n + get_global_id(0)];
      a[get_global_id(0)] = sum;
    }
    kernel void gather(global int* a) { a[get_global_id(0)] = a[a[get_global_id(0)] + 1]; }
    kernel void branch(global int* a) { if (a[1] > 0) a[get_global_id(0)] = 1; }
    kernel void next_lap(global int* a, int n) {
      int at = 0;
      #pragma nounroll
      for (int i = 0; i < n; ++i) at = a[at + i];
      a[0] = at;
    })");
  for (const auto& kernel : program)
    EXPECT_EQ(depends_on_data(kernel->code->program), kernel->name != "plain") << kernel->name;
}

}  // namespace
}  // namespace warpsim::sampling
