// Barriers and fences.
#include "suite.hpp"

namespace warpsim::microbenchmarks {
namespace {

constexpr const char* synchronising_kernel = R"(
kernel void run(TIMED_PARAMETERS, global uint* arena) {
  local uint scratch[1024];
  uint x = LID, neighbour = LID ^ zero;
  START;
  EACH_STEP REPEAT(k, 16) { BODY; }
  STOP(x);
})";

}  // namespace

void measure_synchronisation(Suite& suite) {
  const auto time = [&](const std::string& name, const char* body, unsigned groups_per_core, unsigned warps) {
    suite.measure(name, "cycles", [&](Gpu& gpu) {
      const Grid grid{groups_per_core == 1 ? 1 : groups_per_core * gpu.cores(), warps * warp_size};
      return gpu.cycles_per_step(define("BODY", body) + synchronising_kernel, grid, 8, {gpu.arena(mib)}) / 16;
    });
  };
  const char* bare = R"(__asm__ volatile("bar.sync 0;"))";
  for (const unsigned warps : {1, 2, 4, 8, 16, 32}) {
    time(text("barrier.bare.warps_", warps), bare, 1, warps);
    time(text("barrier.exchange.warps_", warps), "scratch[LID] = x; SYNC; x = scratch[neighbour]", 1, warps);
  }
  time("barrier.bare.8_groups_of_8_warps", bare, 8, 8);
  time("barrier.bare.16_groups_of_2_warps", bare, 16, 2);
  // A full core, whose load-store unit has 4 loads to do for each warp between barriers.
  const char* loads = "REPEAT(load, 4) x ^= ((local volatile uint*)scratch)[neighbour]; SYNC";
  for (const unsigned warps : {2, 4, 8, 16, 32})
    time(text("barrier.between_loads.warps_", warps), loads, warps == 2 ? 30 : 64 / warps, warps);
  time("barrier.after_global_store", "arena[LID] = zero; SYNC", 1, 1);
  time("fence.group_after_store", R"(arena[LID] = zero; __asm__ volatile("membar.cta;" : : : "memory"))", 1,
       1);
  time("fence.device_after_store", R"(arena[LID] = zero; __asm__ volatile("membar.gl;" : : : "memory"))", 1,
       1);
}

}  // namespace warpsim::microbenchmarks
