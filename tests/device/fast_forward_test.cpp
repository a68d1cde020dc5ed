// Timing only some launches.
#include "common/kernels.hpp"

namespace warpsim::testing_support {
namespace {

constexpr const char* kTwoKernels = R"(kernel void add(global int* n) { n[get_global_id(0)] += 3; }
                                       kernel void twice(global int* n) { n[get_global_id(0)] *= 2; })";

config::Settings timing_only(const std::string& list) {
  config::Settings settings = Way{.mode = config::Mode::performance}.settings();
  settings.timed_launches = list;
  return settings;
}

/// A letter for each of six launches: T if it was timed.
std::string timed(const std::string& list) {
  Gpu gpu(timing_only(list));
  const device::Program program = build(gpu, kTwoKernels);
  const auto numbers = gpu.buffer<int>(64);
  std::string letters;
  for (int launch = 0; launch < 6; ++launch) {
    const auto stats = gpu.run(program[launch % 2], {64}, {32}, {numbers}).stats;
    EXPECT_EQ(stats.mode == "functional", !stats.cycles);
    letters += stats.cycles ? 'T' : '-';
  }
  EXPECT_EQ(read<int>(numbers), std::vector<int>(64, 42));
  return letters;
}

TEST(FastForward, ChoosesByNameOrNumber) {
  EXPECT_EQ(timed(""), "TTTTTT");
  EXPECT_EQ(timed("twice"), "-T-T-T");
  EXPECT_EQ(timed("1-2,5-"), "-TT--T");
  EXPECT_EQ(timed("add,3"), "T-TTT-");
}

TEST(FastForward, LaunchesThatOverlapEndInOrderOfTime) {
  Gpu builder;
  const device::Program program = build(builder, kTwoKernels);
  device::Device device(timing_only("add"), {});
  for (const auto& [kernel, at] : {std::pair(0, 0), {1, 10}, {1, 1'000'000}}) {
    device.start({.kernel = program[kernel], .arguments = {builder.buffer<int>(1)}}, Nanoseconds(at));
  }
  EXPECT_FALSE(device.advance(Nanoseconds(20)));
  for (const int id : {1, 0, 2}) EXPECT_EQ(device.advance().value().id, id);
  EXPECT_FALSE(device.advance());
}

}  // namespace
}  // namespace warpsim::testing_support
