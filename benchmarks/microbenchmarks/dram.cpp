// DRAM bandwidth, in order and at random, and how many misses one core keeps in flight.
#include <algorithm>
#include <random>

#include "stream.hpp"

namespace warpsim::microbenchmarks {
namespace {

constexpr unsigned dram_footprint = 512 * mib;

constexpr const char* arrays_kernel = R"(
kernel void run(global uint4* a) {
  size_t i = get_global_id(0);
  global uint4 *b = a + get_global_size(0), *c = b + get_global_size(0);
  BODY;
})";

/// The rate at which a footprint's second 192 MiB pass, so that what stays in L2 doesn't count.
double gigabytes_per_second(Gpu& gpu, const char* body, unsigned arrays) {
  constexpr unsigned added = 192 * mib, group_size = 512;
  const auto ns = [&](unsigned bytes) {
    return steady_ns(gpu, define("BODY", body) + arrays_kernel,
                     {bytes / arrays / 16 / group_size, group_size}, {gpu.arena(dram_footprint)}, 1);
  };
  return added / (ns(96 * mib + added) - ns(96 * mib));
}

constexpr const char* gather_kernel = R"(
kernel void run(global const uint* table, global const uint* indices, global uint* sums) {
  uint sum = 0;
  REPEAT(k, 8) sum += table[indices[k * get_global_size(0) + get_global_id(0)]];
  sums[get_global_id(0)] = sum;
})";

/// A whole launch's rate of loads at the places that a list names.
double gathers_per_cycle(Gpu& gpu, unsigned bytes) {
  constexpr unsigned count = 2 * mib, items = count / 8, group_size = 256;
  std::vector<std::uint32_t> indices(count);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::ranges::generate(indices, [&] { return random() % (bytes / 4); });
  return count / cycles_beyond_empty(gpu, gather_kernel, {items / group_size, group_size},
                                     {gpu.arena(bytes), gpu.upload(indices), gpu.allocate(4 * items)});
}

}  // namespace

void measure_dram(Suite& suite) {
  const auto in_order = [&](const char* name, const char* body, unsigned arrays) {
    suite.measure(text("dram.", name), "GB/s",
                  [&](Gpu& gpu) { return gigabytes_per_second(gpu, body, arrays); });
  };
  in_order("read", "uint4 u = a[i], v = b[i]; if (FOLD(uint4, u | v)) a[0] = 0", 2);
  in_order("write", "a[i] = 0", 1);
  in_order("copy", "a[i] = b[i]", 2);
  in_order("update", "a[i] *= 3", 1);
  in_order("triad", "a[i] = b[i] + 3 * c[i]", 3);

  const std::pair<const char*, Stream> streams[] = {
      {"load_1_sector", {access::load4, 1, 0, sector_bytes, dram_footprint}},
      {"load_2_sectors", {access::load4, 2, sector_bytes, 2 * sector_bytes, dram_footprint}},
      {"load_4_sectors", {access::load4, 4, sector_bytes, line_bytes, dram_footprint}},
      {"load_16_sectors", {access::load4, 16, sector_bytes, 4 * line_bytes, dram_footprint}},
      {"store_partial_sector", {access::store4, 1, 0, sector_bytes, dram_footprint}},
      {"store_1_sector", {access::store16, 2, 16, sector_bytes, dram_footprint}},
      {"store_4_sectors", {access::store16, 8, 16, line_bytes, dram_footprint}}};
  for (const auto& stream : streams)
    suite.measure(text("dram.random.", stream.first), "sectors/cycle", [&](Gpu& gpu) {
      return StreamRun(gpu, stream.second, first(gpu.cores())).accesses_per_cycle(2, true) *
             stream.second.sectors();
    });

  for (const unsigned size : {48, 96, 192, 512})
    suite.measure(text("dram.gather.", size, "m"), "lanes/cycle",
                  [&](Gpu& gpu) { return gathers_per_cycle(gpu, size * mib); });

  for (const unsigned warps : {1, 4, 32})
    for (const unsigned team : {1, 4})
      suite.measure(text("dram.one_core.sectors_", team, ".warps_", warps), "sectors/cycle", [&](Gpu& gpu) {
        const Stream stream{access::load4, team, sector_bytes, line_bytes, 64 * mib, true, warps};
        return StreamRun(gpu, stream, {0}).accesses_per_cycle(2, true) * stream.sectors();
      });
  for (const unsigned warps : {1, 8, 16, 32})
    for (const unsigned team : {32, 8})
      suite.measure(text("dram.loaded_latency.lines_", warp_size / team, ".warps_", warps), "cycles",
                    [&](Gpu& gpu) {
                      const Stream stream{access::chase, team, line_bytes / team, line_bytes, dram_footprint,
                                          true,          warps};
                      return StreamRun(gpu, stream, first(gpu.cores())).cycles_per_access(4, true);
                    });
}

}  // namespace warpsim::microbenchmarks
