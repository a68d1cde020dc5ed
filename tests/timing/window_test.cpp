// Time is cut into windows only so that parts can run alone. Their length must change nothing.
#include <gtest/gtest.h>

#include "common/kernels.hpp"
#include "device/job.hpp"
#include "timing/model.hpp"
#include "timing/report.hpp"

namespace warpsim::timing {
namespace {

constexpr const char* kWindowKernels = R"(
kernel void load_after_atomic(global uint* p) {
  global uint* mine = p + get_group_id(0) * 32;
  uint sum = 0;
  for (int round = 0; round < 5; ++round) {
    if (get_local_id(0) == 0) atomic_inc(mine);
    barrier(CLK_GLOBAL_MEM_FENCE);
    sum += *mine;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  p[4096 + get_global_id(0)] = sum;
}
kernel void merging_stores(global uint* p) {
  for (int i = 0; i < 24; ++i) p[get_global_id(0) * 24 + i] = i;
}
kernel void scattered(global uint* p) {
  uint at = get_global_id(0), sum = 0;
  for (int i = 0; i < 6; ++i) sum += p[32768 + (at = at * 1664525 + 12345) / 256 % 32768];
  p[get_global_id(0) * 17 % 32768] = sum;
}
kernel void tickets(global uint* p) {
  for (uint ticket; (ticket = atomic_inc(p)) < 3000;)
    for (int i = 0; i < ticket % 7; ++i) p[32 + ticket * 8 + i] = get_global_id(0);
}
kernel void chain(volatile global uint* p) {
  if (get_local_id(0) != 0) return;
  while (*p != get_group_id(0)) {}
  *p += 1;
})";

struct WindowRun {
  std::vector<Cycle> cycles;
  std::vector<std::uint32_t> memory;
  bool operator==(const WindowRun&) const = default;
};

/// Of two launches in a row.
WindowRun run_in_windows(const std::string& name, const std::vector<std::string>& changes, Cycle window) {
  const config::Settings settings = testing_support::settings_for(config::Mode::performance, changes);
  testing_support::Gpu host(settings);
  const auto kernel = testing_support::kernel_named(testing_support::build(host, kWindowKernels), name);
  const auto buffer = host.buffer<std::uint32_t>(1 << 16);
  Crew crew(1);
  Model gpu(settings.gpu, *exec::find_handlers("auto"), crew, window);
  WindowRun run;
  for (int count = 0; count < 2; ++count) {
    *reinterpret_cast<std::uint32_t*>(buffer.allocation->data()) = 0;
    device::Reported reported;
    const device::Job job(
        0,
        {.kernel = kernel, .arguments = {buffer}, .global_size = {1280, 1, 1}, .local_size = Dim3{64, 1, 1}},
        {}, settings, reported);
    const Steps steps = decode(job.grid().program(), settings.gpu, false);
    TimedLaunch launch(job.grid(), steps, settings.gpu, {});
    gpu.settle();
    gpu.submit(launch, 0);
    while (!gpu.is_idle()) gpu.run_window();
    run.cycles.push_back(launch.cycles());
  }
  run.memory = testing_support::read<std::uint32_t>(buffer);
  return run;
}

TEST(Windows, TheirLengthChangesNeitherCyclesNorResults) {
  const std::vector<std::vector<std::string>> gpus = {
      {"core.count=6", "core.max_groups=2", "crossbar.clusters=2", "crossbar.cluster_reply_flits=1"},
      {"core.count=4", "crossbar.topology=mesh", "l1.max_writes=40", "l2.size=160KiB", "dram.channels=2"},
      {"core.count=4", "translation.scheme=tlb", "tlb.page_size=4KiB", "l1.line_size=32", "l2.line_size=256",
       "l2.sectored=false", "core.scheduler=lrr", "ideal.coalescing=true"}};
  for (const std::vector<std::string>& changes : gpus) {
    for (const char* name : {"load_after_atomic", "merging_stores", "scattered", "tickets", "chain"}) {
      const WindowRun longest = run_in_windows(name, changes, kLongestWindow);
      for (const Cycle window : {1, 37}) {
        const WindowRun shorter = run_in_windows(name, changes, window);
        EXPECT_EQ(shorter.cycles, longest.cycles)
            << name << " in windows of " << window << " with " << changes[1];
        EXPECT_TRUE(shorter.memory == longest.memory) << name << " in windows of " << window;
      }
    }
  }
}

}  // namespace
}  // namespace warpsim::timing
