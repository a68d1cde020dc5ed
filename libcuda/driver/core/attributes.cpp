#include "cuda/core/attributes.hpp"

#include "cuda/core/module.hpp"

namespace warpsim::cuda {
namespace {

/// An H100's, for one attribute or a run of them.
struct Fixed {
  Attribute first;
  std::array<int, 3> values;
};

constexpr int kKi = 1024;

int fixed(Attribute which) {
  using enum Attribute;
  // clang-format off
  static constexpr Fixed kFixed[] = {
    {grid_size, {INT32_MAX, 65535, 65535}}, {warp_size, {32}}, {max_pitch, {INT32_MAX}},
    {texture_alignment, {512}}, {surface_alignment, {512}}, {pitch_alignment, {32}}, {copy_engines, {3}},
    {texture_1d, {128 * kKi}}, {texture_2d, {128 * kKi, 64 * kKi}}, {texture_3d, {16 * kKi, 16 * kKi, 16 * kKi}},
    {layered_texture_1d, {32 * kKi, 2 * kKi}}, {layered_texture_2d, {32 * kKi, 32 * kKi, 2 * kKi}},
    {gather_2d, {32 * kKi, 32 * kKi}}, {other_texture_3d, {8 * kKi, 8 * kKi, 32 * kKi}},
    {cube_texture, {32 * kKi}}, {layered_cube_texture, {32 * kKi, 2046}},
    {surface_1d, {32 * kKi}}, {surface_2d, {128 * kKi, 64 * kKi}}, {surface_3d, {16 * kKi, 16 * kKi, 16 * kKi}},
    {layered_surface_1d, {32 * kKi, 2 * kKi}}, {layered_surface_2d, {32 * kKi, 32 * kKi, 2 * kKi}},
    {cube_surface, {32 * kKi}}, {layered_cube_surface, {32 * kKi, 2046}},
    {linear_texture_width, {1 << 28}}, {pitched_texture, {128 * kKi, 65000, 2097120}},
    {mipmap_1d, {32 * kKi}}, {mipmap_2d, {32 * kKi, 32 * kKi}}, {policy_window, {128 << 20}},
    {sync_domains, {4}}, {numa_id, {-1}}};

  static constexpr Attribute kFeatures[] = {
    overlap, maps_host_memory, concurrent_kernels, unified_addressing, gathers, stream_priorities, caches_global,
    caches_local, managed_memory, concurrent_managed, preemption, registered_host_pointer, cooperative,
    host_register, read_only_register, pools, virtual_memory};
  // clang-format on
  for (const auto& [first, values] : kFixed) {
    const Size place = int(which) - int(first);
    if (place < values.size() && values[place] != 0) return values[place];
  }
  return std::ranges::count(kFeatures, which);
}

std::optional<double> configured(Attribute which, int ordinal) {
  using enum Attribute;
  const config::Config& config = gpu();
  const unsigned threads = config.core.max_group_size;
  if (which >= block_size && which < grid_size)
    return int(which) == int(grid_size) - 1 ? std::min(threads, 64U) : threads;
  switch (which) {
    case block_threads: return threads;
    case block_shared: return config.local.max_per_group;
    case opt_in_shared: return most_shared_per_block();
    case reserved_shared: return reserved_shared_per_block();
    case core_shared: return device::local_memory_per_core(config);
    case constant_memory: return config.constant.max_buffer;
    case block_registers:
    case core_registers: return config.core.registers;
    case clock: return config.core.clock_mhz * 1000;
    case memory_clock: return config.dram.clock_mhz * 1000;
    case memory_bus: return config.dram.channels * config.dram.bus_width * 8;
    case l2_size: return config.l2.enabled ? config.l2.size : 0;
    case persisting_l2: return config.l2.enabled ? config.l2.size / 8 * 5 : 0;
    case cores: return config.core.count;
    case core_threads: return config.core.max_warps * 32;
    case core_blocks: return config.core.max_groups;
    case double_ratio:
      return std::max(config.pipe.fp64_interval * config.pipe.fma_count / config.pipe.fma_interval, 1U);
    case major: return architecture() / 10;
    case minor: return architecture() % 10;
    case clusters:
    case tensor_maps: return architecture() >= 90 ? 1 : 0;
    case pci_bus: return bus_of(ordinal);
    case board: return ordinal;
    default: return std::nullopt;
  }
}

/// But for the limits that every application depends on.
void disclose_keys_of(Attribute which) {
  using enum Attribute;
  if (which == clock) disclose({"core.clock_mhz"});
  if (which == memory_clock) disclose({"dram.clock_mhz"});
  if (which == memory_bus) disclose({"dram.channels", "dram.bus_width"});
  if (which == l2_size || which == persisting_l2) disclose({"l2.enabled", "l2.size"});
  if (which == cores) disclose({"core.count"});
  if (which == double_ratio) disclose({"pipe.fp64_interval", "pipe.fma_count", "pipe.fma_interval"});
  constexpr std::array kOfOccupancy{opt_in_shared,  reserved_shared, core_shared, block_registers,
                                    core_registers, core_threads,    core_blocks};
  if (std::ranges::count(kOfOccupancy, which) != 0) disclose_occupancy();
}

}  // namespace

int device_attribute(Attribute which, int ordinal) {
  device_at(ordinal);
  require(which >= Attribute::block_threads && which <= Attribute::last);
  disclose_keys_of(which);
  if (const auto value = configured(which, ordinal)) return std::min<double>(*value, INT32_MAX);
  return fixed(which);
}

unsigned bus_of(int ordinal) { return device_at(ordinal).index + 1; }

}  // namespace warpsim::cuda
