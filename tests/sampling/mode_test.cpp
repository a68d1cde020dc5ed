// Sampled mode against performance mode, on a GPU that small launches fill many times over.
#include "common/kernels.hpp"

namespace warpsim::testing_support {
namespace {

using config::Mode;
using Launches = std::vector<stats::LaunchStats>;

constexpr const char* kKernels = R"(
  kernel void scale(global int* a) { a[get_global_id(0)] = a[get_global_id(0)] * 3 + 1; }
  kernel void count(global int* a, global int* total) {
    int x = a[get_global_id(0)] & 15;
    for (int i = 0; i < 20; ++i) x = x * x + i;
    if (get_local_id(0) == 0) atomic_add(total, x | 1);
    if (get_global_id(0) == 77777) printf("once\n");
  }
  kernel void spin(global int* a, int laps) {
    int x = get_global_id(0);
    for (int i = 0; i < laps; ++i) x = x * x + i;
    a[get_global_id(0)] = x;
  }
  kernel void hill(global int* a) {
    int x = get_global_id(0), off = abs((int)get_group_id(0) - 1500);
    for (int i = off < 300 ? 200 : 2; i > 0; --i) x = x * x + i;
    a[get_global_id(0)] = x;
  }
  kernel void follow(global int* a, global const int* steps) {
    int at = get_global_id(0);
    for (int i = steps[0]; i > 0; --i) at = a[at & 0xffff] + i;
    a[0x10000 + get_global_id(0)] = at;
  }
  kernel void sweep(global int* a) {
    int sum = 0;
    for (int i = 0; i < 64; ++i) sum += a[(get_group_id(0) * 64 + i) * 128 + get_local_id(0)];
    if (sum != 0) a[0] = sum;
  }
  kernel void digest(global int* a, int laps) {
    int x = 0;
    for (int i = 0; i < 64; ++i) {
      x += a[(get_group_id(0) * 64 + i) * 128 + get_local_id(0)];
      for (int lap = 0; lap < laps; ++lap) x = x * x + lap;
    }
    if (x == 1) a[0] = x;
  }
  kernel void stream(global int* a) {
    for (int i = get_global_id(0); i < 1 << 20; i += get_global_size(0)) a[i] += 1;
  }
  kernel void tally(global int* a) {
    int x = get_global_id(0);
    for (int i = 0; i < 2000; ++i) x = x * x + i;
    for (int i = 0; i < 30; ++i) atomic_add(&a[(x >> i & 1) + 32 * (get_global_id(0) & 1)], x);
  }
  kernel void look_up(global int* a) {
    uint at = get_global_id(0);
    for (int i = 0; i < 3; ++i) at = (at + a[at * 2654435761u >> 15]) * 69069 + 1;
    a[0x20000 + get_global_id(0)] = at;
  }
  kernel void hub(global int* a) {
    int x = get_global_id(0);
    for (int i = x == 500000 ? 20000 : 20; i > 0; --i) x = x * x + i;
    if (x == 1) a[0] = x;
  }
  kernel void gather(global int* a, global const int* span) {
    a[0x80000 + get_global_id(0)] = a[get_global_id(0) * 2654435761u % span[0]];
  }
  kernel void chain(volatile global int* a) {
    if (get_local_id(0) != 0) return;
    while (a[0] != get_group_id(0)) {}
    a[0] = get_group_id(0) + 1;
  })";

config::Settings small_gpu(Mode mode, unsigned threads = 1) {
  static const config::Config small = config::load("small");
  return {.gpu = small, .mode = mode, .threads = threads};
}

class Application {
 public:
  explicit Application(config::Settings settings) : gpu(std::move(settings)) {}

  void launch(const std::string& name, std::uint64_t groups, std::vector<device::Argument> more = {}) {
    more.insert(more.begin(), data);
    const device::Completion done = gpu.run(kernel_named(program, name), {groups * 128}, {128}, more);
    EXPECT_FALSE(done.fault) << *done.fault;
    printed += done.output;
    launches.push_back(done.stats);
  }

  Gpu gpu;
  device::Program program = build(gpu, kKernels);
  device::BufferArgument data = gpu.buffer<int>(1 << 20);
  Launches launches;
  std::string printed;
};

/// Returns sampled mode's launches, after holding each against performance mode's.
Launches compare(const std::function<void(Application&)>& script, double error, double aim = 3) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.gpu.sampling.error = aim;
  Application exact(small_gpu(Mode::performance)), sampled(settings);
  script(exact);
  script(sampled);
  EXPECT_TRUE(read<int>(sampled.data) == read<int>(exact.data));
  EXPECT_EQ(sampled.printed, exact.printed);
  double ours = 0, theirs = 0, low = 0, high = 0;
  for (std::size_t i = 0; i < exact.launches.size(); ++i) {
    const stats::LaunchStats &got = sampled.launches[i], &want = exact.launches[i];
    ours += static_cast<double>(got.cycles.value());
    theirs += static_cast<double>(*want.cycles);
    low += static_cast<double>(got.estimate.value().low);
    high += static_cast<double>(got.estimate->high);
    EXPECT_EQ(*got.time_ns, *got.cycles + 1000);
    EXPECT_EQ(got.counters.size(), want.counters.size());
    stats::Count slots = got.warp_instructions;
    for (const auto& [reason, count] : got.stalls) slots += count;
    EXPECT_EQ(slots, *got.cycles * 16);
  }
  EXPECT_NEAR(ours / theirs, 1, error);
  EXPECT_LE(low, theirs);
  EXPECT_GE(high, theirs);
  return sampled.launches;
}

std::size_t count_of(const Launches& launches, const std::string& method) {
  return std::ranges::count(launches, method, [](const auto& launch) { return launch.estimate->method; });
}

TEST(Sampled, AShortProgramIsTimedExactly) {
  const auto script = [](Application& app) {
    for (int pass = 0; pass < 3; ++pass) app.launch("scale", 100);
  };
  EXPECT_EQ(count_of(compare(script, 0), "exact"), 3);
}

TEST(Sampled, TrialsLeaveNoTrace) {
  std::vector<int> totals;
  const auto script = [&](Application& app) {
    const auto total = app.gpu.buffer<int>(1);
    for (int pass = 0; pass < 4; ++pass) app.launch("scale", 8192);
    app.launch("count", 4096, {total});
    totals.push_back(read<int>(total)[0]);
    EXPECT_EQ(app.printed, "once\n");
  };
  const Launches launches = compare(script, 0.06);
  EXPECT_EQ(launches[0].estimate->method, "slices");
  EXPECT_EQ(totals[0], totals[1]);
  EXPECT_NEAR(static_cast<double>(*launches[0].dram_read_bytes), 4 << 20, 1 << 17);
}

TEST(Sampled, RepeatsAndDriftArePredicted) {
  const auto script = [](Application& app) {
    for (int step = 0; step < 150; ++step) app.launch("spin", 64, {value(200 - step)});
  };
  EXPECT_GT(count_of(compare(script, 0.02), "similar"), 80);
}

TEST(Sampled, LessWorkSavesNothingWhileTheDispatcherSetsThePace) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.gpu.dispatch.group_interval = 200;
  Application app(settings);
  for (int laps = 100; laps > 60; --laps) app.launch("spin", 1000, {value(laps)});
  EXPECT_GT(count_of(app.launches, "similar"), 20);
  for (const stats::LaunchStats& launch : app.launches)
    EXPECT_NEAR(static_cast<double>(*launch.cycles), 200'000, 7000);
}

TEST(Sampled, OnlyALaunchAfterOneThatEmptiedL2WaitsForPageTables) {
  const auto script = [](Application& app) {
    for (int step = 0; step < 400; ++step)
      step % 100 == 50 ? app.launch("scale", 8192) : app.launch("spin", 32, {value(20)});
  };
  const Launches launches = compare(script, 0.04);
  EXPECT_EQ(launches[351].estimate->method, "similar");
  EXPECT_GT(*launches[351].cycles, *launches[349].cycles + 1000);
  EXPECT_NEAR(static_cast<double>(*launches[352].cycles), static_cast<double>(*launches[0].cycles), 100);
}

TEST(Sampled, ALongKernelsSecondLaunchIsCheckedAndItsThirdIsNot) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.gpu.sampling.error = 15;  // So that nothing is timed for free.
  Application app(settings);
  for (int step = 0; step < 3; ++step) app.launch("spin", 2000, {value(50)});
  EXPECT_EQ(app.launches[1].estimate->method, "slices");
  EXPECT_EQ(app.launches[2].estimate->method, "similar");
}

TEST(Sampled, TheReservePaysForTheEndOfAWaveAndForASecondLaunch) {
  const auto script = [](Application& app) {
    for (int step = 0; step < 3; ++step) app.launch("spin", 32, {value(12000)});
  };
  const Launches launches = compare(script, 0.001);
  EXPECT_EQ(count_of(launches, "exact"), 2);
  EXPECT_EQ(launches[2].estimate->method, "similar");
}

TEST(Sampled, AWaveWhoseDataFillsL2IsTimedToItsEndWithoutTheReserve) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.gpu.sampling.error = 15;
  for (const auto& [groups, method] : {std::pair(8, "slices"), {32, "exact"}}) {
    Application app(settings);
    app.launch("spin", 32, {value(3600)});
    app.launch("digest", groups, {value(800 / groups)});
    EXPECT_EQ(app.launches[1].estimate->method, method);
  }
}

TEST(Sampled, AWaveThatStreamsFindsL2AsItWillLeaveIt) {
  const auto script = [](Application& app) {
    for (int step = 0; step < 4; ++step) app.launch("stream", 64);
  };
  const Launches launches = compare(script, 0.05, 25);
  EXPECT_EQ(launches[0].estimate->method, "slices");
}

TEST(Sampled, AtomicsAtTheEndOfAWaveAreNotMissed) {
  compare([](Application& app) { app.launch("tally", 64); }, 0.1, 15);
}

TEST(Sampled, AKernelsFirstLaunchIsCheckedWhenOneLikeItComes) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.gpu.sampling.error = 15;
  Application app(settings);
  for (const int laps : {100, 5, 100, 100}) app.launch("spin", 2000, {value(laps)});
  EXPECT_EQ(app.launches[2].estimate->method, "slices");
  EXPECT_EQ(app.launches[3].estimate->method, "similar");
}

TEST(Sampled, OneNameIsNotOneTime) {
  const auto script = [](Application& app) {
    const auto steps = app.gpu.buffer<int>(1);
    for (int step = 0; step < 60; ++step) {
      *reinterpret_cast<int*>(steps.allocation->data()) = step == 57 ? 200 : 10;
      app.launch("follow", 128, {steps});
    }
  };
  const Launches launches = compare(script, 0.03);
  EXPECT_EQ(launches[56].estimate->method, "similar");
  EXPECT_NE(launches[57].estimate->method, "similar");
}

TEST(Sampled, TheSameWorkOnFewerLinesTakesAnotherTime) {
  const auto script = [](Application& app) {
    const auto span = app.gpu.buffer<int>(1);
    for (int step = 0; step < 120; ++step) {
      *reinterpret_cast<int*>(span.allocation->data()) = step < 80 ? 150'001 : 2001;
      app.launch("gather", 128, {span});
    }
  };
  const Launches launches = compare(script, 0.04);
  EXPECT_EQ(launches[79].estimate->method, "similar");
  EXPECT_NE(launches[80].estimate->method, "similar");
}

TEST(Sampled, LongAndUnequalGroups) {
  // The first is too long for the reserve.
  const auto spin = [](Application& app) { app.launch("spin", 80, {value(40000)}); };
  EXPECT_EQ(count_of(compare(spin, 0.04), "slices"), 1);
  compare([](Application& app) { app.launch("hill", 4096); }, 0.06);
}

TEST(Sampled, TheFirstWavesFetchATableForAll) {
  const Launches launches = compare([](Application& app) { app.launch("look_up", 1024); }, 0.05);
  EXPECT_NEAR(static_cast<double>(*launches[0].dram_read_bytes), 1 << 19, 1 << 17);
  EXPECT_EQ(launches[0].estimate->method, "slices");
}

TEST(Sampled, AGroupThatOutlastsTheRestCountsOnce) {
  compare([](Application& app) { app.launch("hub", 4096); }, 0.1);
}

TEST(Sampled, NothingIsExactAfterALaunchThatWasLeftOut) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.timed_launches = "1";
  Application app(settings);
  for (int pass = 0; pass < 2; ++pass) app.launch("scale", 100);
  EXPECT_EQ(app.launches[1].estimate.value().method, "whole");
}

TEST(Sampled, ALaunchMayStreamMoreThanIsRemembered) {
  config::Settings settings = small_gpu(Mode::sampled);
  settings.native = "always";
  Application app(settings);
  app.data = app.gpu.buffer<char>(std::size_t{3} << 28);
  app.launch("sweep", 3 << 13);
  EXPECT_NEAR(static_cast<double>(*app.launches[0].dram_read_bytes), 3 << 28, 1 << 25);
}

TEST(Sampled, GroupsMayWaitForEachOther) {
  compare([](Application& app) { app.launch("chain", 100); }, 0.05);
}

TEST(Sampled, ResultsRepeatOnAnyNumberOfThreads) {
  std::vector<std::string> runs;
  for (const unsigned threads : {1, 3}) {
    Application app(small_gpu(Mode::sampled, threads));
    for (int pass = 0; pass < 4; ++pass) app.launch("scale", 8192);
    std::string& text = runs.emplace_back();
    for (const auto& launch : app.launches) text += stats::to_json(launch);
  }
  EXPECT_EQ(runs[0], runs[1]);
}

TEST(Sampled, LaunchesThatFillTheGpuFollowEachOther) {
  Application app(small_gpu(Mode::functional));
  device::Device device(small_gpu(Mode::sampled), {});
  const device::Launch launch{.kernel = kernel_named(app.program, "spin"),
                              .arguments = {app.data, value(20)},
                              .global_size = {1024 * 128, 1, 1},
                              .local_size = Dim3{128, 1, 1}};
  for (int stream = 0; stream < 2; ++stream) device.start(launch, {});
  const stats::LaunchStats first = device.advance().value().stats, second = device.advance().value().stats;
  EXPECT_EQ(second.estimate->method, "overlapped");
  EXPECT_NEAR(static_cast<double>(*second.cycles) / static_cast<double>(*first.cycles), 2, 0.05);
}

TEST(FastForward, LaunchesThatAreLeftOutWarmL2) {
  std::vector<stats::LaunchStats> seconds;
  for (const char* timed : {"", "1"}) {
    config::Settings settings = small_gpu(Mode::performance);
    settings.timed_launches = timed;
    Application app(settings);
    for (int pass = 0; pass < 2; ++pass) app.launch("scale", 512);
    seconds.push_back(app.launches[1]);
  }
  EXPECT_EQ(seconds[1].dram_read_bytes, 0);
  EXPECT_NEAR(static_cast<double>(*seconds[1].cycles) / static_cast<double>(*seconds[0].cycles), 1, 0.02);
}

TEST(FastForward, LinesAreLeftInTheHalfOfL2ThatTheirGroupsRunOn) {
  for (const std::uint64_t groups : {100, 600}) {
    Application app({.gpu = config::load("h100"), .threads = 1, .timed_launches = "1"});
    for (int pass = 0; pass < 2; ++pass) app.launch("scale", groups);
    EXPECT_EQ(stats::figure(app.launches[1].counters, "l2.far_reads").value, 0);
  }
}

}  // namespace
}  // namespace warpsim::testing_support
