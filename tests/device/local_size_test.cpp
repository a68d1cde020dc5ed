// The local size that a launch gets when it names none.
#include "device/local_size.hpp"

#include <random>

#include "common/kernels.hpp"

namespace warpsim::device {
namespace {

Dim3 chosen(const Dim3& global, const Kernel& kernel = {.max_group_size = 1024, .registers = 32},
            std::uint64_t local_bytes = 0) {
  return choose_local_size(testing_support::settings_for().gpu, kernel, global, local_bytes);
}

TEST(LocalSize, IsWholeWarpsWhereItCanBe) {
  EXPECT_EQ(chosen({1 << 22, 1, 1}), (Dim3{256, 1, 1}));
  EXPECT_EQ(volume(chosen({1920, 1080, 1})) % 32, 0);
  EXPECT_EQ(volume(chosen({8, 4096, 64})) % 32, 0);
}

TEST(LocalSize, SpreadsASmallLaunchOverTheCores) { EXPECT_EQ(chosen({4096, 1, 1}), (Dim3{32, 1, 1})); }

TEST(LocalSize, CopesWithPrimes) {
  EXPECT_EQ(chosen({1'000'003, 1, 1}), (Dim3{1, 1, 1}));
  EXPECT_EQ(chosen({65'537, 4096, 1}), (Dim3{1, 256, 1}));
  EXPECT_EQ(chosen({251, 65'537, 1}), (Dim3{251, 1, 1}));
}

TEST(LocalSize, HonoursTheKernelsDemand) {
  EXPECT_EQ(chosen({70, 6, 1}, {.required_group_size = Dim3{7, 3, 1}, .max_group_size = 1024}),
            (Dim3{7, 3, 1}));
}

TEST(LocalSize, GrowsWhenLocalMemoryAllowsFewGroups) {
  EXPECT_GE(volume(chosen({1 << 22, 1, 1}, {.max_group_size = 1024, .registers = 32}, 48 << 10)), 512);
}

TEST(LocalSize, AlwaysDividesAndFits) {
  std::mt19937 random(3);
  for (int round = 0; round < 500; ++round) {
    const Dim3 global{1 + random() % 5000, 1 + random() % 3 * (random() % 300),
                      1 + random() % 2 * (random() % 300)};
    const Kernel kernel{.max_group_size = 32 * (1 + random() % 8),
                        .registers = static_cast<unsigned>(8 + random() % 240)};
    const Dim3 local = chosen(global, kernel, random() % 40'000);
    ASSERT_LE(volume(local), kernel.max_group_size);
    ASSERT_LE(local[2], 64);
    for (unsigned d = 0; d < 3; ++d) ASSERT_EQ(global[d] % local[d], 0);
  }
}

// The sizes are those that NVIDIA's driver chose on an H100.
TEST(LocalSize, CanFollowNvidiasRule) {
  const auto gpu = config::load(config::default_preset, {"dispatch.local_size=widest"});
  for (const auto& [global, width] :
       {std::pair(Dim3{1000, 1, 1}, 250U), {{640, 480, 1}, 160}, {{8, 4096, 1}, 8}, {{65'537, 1, 1}, 1}}) {
    EXPECT_EQ(choose_local_size(gpu, {.max_group_size = 1024, .registers = 32}, global, 0),
              (Dim3{width, 1, 1}));
  }
}

TEST(LocalSize, IsTheSameInBothModesAndShowsInTheStatistics) {
  for (const testing_support::Way& way : testing_support::both_modes()) {
    testing_support::Gpu gpu(way.settings());
    const auto stats =
        gpu.run(gpu.load(".version 7.8 .target sm_90 .entry k() {}")[0], {8192, 7}, {}, {}).stats;
    EXPECT_EQ(stats.local_size, (stats::Sizes{256, 1}));
    EXPECT_TRUE(stats.local_size_chosen);
  }
}

}  // namespace
}  // namespace warpsim::device
