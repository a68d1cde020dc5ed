// Entry points that choose and describe devices, and that tell of errors and versions.
#include <algorithm>
#include <cstring>
#include <utility>

#include "cuda/abi/attributes.hpp"
#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

struct ErrorWords {
  Result code;
  const char *name, *text;
};

const ErrorWords& words_for(Result code) {
  static constexpr ErrorWords kKnown[] = {
      {Result::success, "cudaSuccess", "no error"},
#define ERROR(code, name, runtime_name, text) {Result::name, "cudaError" #runtime_name, text},
#define RUNTIME_ERROR ERROR
#include "cuda/abi/errors.def"
#undef ERROR
#undef RUNTIME_ERROR
      {Result::unknown, "unrecognized error code", "unrecognized error code"}};
  return *std::ranges::find(kKnown, std::end(kKnown) - 1, code, &ErrorWords::code);
}

/// A member of cudaDeviceProp: so many attributes in a row.
struct Property {
  Attribute first;
  unsigned count = 1;
  unsigned bytes = sizeof(int);
  int only_in = 0;  ///< A release.
};

/// Writes them one after another, as a compiler would lay them out.
void write_properties(char* properties, int device) {
  using enum Attribute;
  constexpr Size kNameBytes = 256, kMemoryOffset = 288, kWide = sizeof(Size);
  const auto old = [](Attribute which) { return Property{which, 1, sizeof(int), 12}; };
  const auto added = [](Attribute which) { return Property{which, 1, sizeof(int), 13}; };
  // clang-format off
  const Property members[] = {
      {block_shared, 1, kWide}, {block_registers}, {warp_size}, {max_pitch, 1, kWide}, {block_threads},
      {block_size, 3}, {grid_size, 3}, old(clock), {constant_memory, 1, kWide}, {major}, {minor},
      {texture_alignment, 1, kWide}, {pitch_alignment, 1, kWide}, old(overlap), {cores}, old(has_timeout),
      {is_integrated}, {maps_host_memory}, old(compute_mode), {texture_1d}, {mipmap_1d},
      old(linear_texture_width), {texture_2d, 2}, {mipmap_2d, 2}, {pitched_texture, 3}, {gather_2d, 2},
      {texture_3d, 3}, {other_texture_3d, 3}, {cube_texture}, {layered_texture_1d, 2}, {layered_texture_2d, 3},
      {layered_cube_texture, 2}, {surface_1d}, {surface_2d, 2}, {surface_3d, 3}, {layered_surface_1d, 2},
      {layered_surface_2d, 3}, {cube_surface}, {layered_cube_surface, 2}, {surface_alignment, 1, kWide},
      {concurrent_kernels}, {ecc}, {pci_bus}, {pci_device}, {pci_domain}, {tcc}, {copy_engines},
      {unified_addressing}, old(memory_clock), {memory_bus}, {l2_size}, {persisting_l2}, {core_threads},
      {stream_priorities}, {caches_global}, {caches_local}, {core_shared, 1, kWide}, {core_registers},
      {managed_memory}, {is_multi_gpu}, {board}, {host_atomics}, old(double_ratio), {pageable_access},
      {concurrent_managed}, {preemption}, {registered_host_pointer}, {cooperative}, old(cooperative_devices),
      {opt_in_shared, 1, kWide}, {host_page_tables}, {direct_managed}, {core_blocks}, {policy_window},
      {reserved_shared, 1, kWide}, {host_register}, {sparse_arrays}, {read_only_register},
      {timeline_semaphores}, {pools}, {rdma}, {rdma_flush}, {rdma_ordering}, {pool_handles}, {deferred_arrays},
      {ipc_events}, {clusters}, {unified_functions}, added(numa_config), added(numa_id), added(mps),
      added(host_numa_id), added(pci_product), added(pci_subsystem), added(host_numa_ipc)};
  // clang-format on
  check(cuDeviceGet(&device, device));
  std::memset(&given(properties), 0, kRuntimeRelease >= 13 ? 1008 : 1032);
  check(cuDeviceGetName(properties, kNameBytes, device));
  check(cuDeviceGetUuid_v2(properties + kNameBytes, device));
  check(cuDeviceTotalMem_v2(reinterpret_cast<Size*>(properties + kMemoryOffset), device));
  Size offset = kMemoryOffset + kWide;
  for (const Property& member : members) {
    if (member.only_in != 0 && member.only_in != kRuntimeRelease) continue;
    offset += -offset % member.bytes;
    for (unsigned index = 0; index < member.count; ++index, offset += member.bytes)
      check(cuDeviceGetAttribute(reinterpret_cast<int*>(properties + offset), int(member.first) + index,
                                 device));
  }
}

}  // namespace

extern "C" {

const char* cudaGetErrorName(Result code) { return words_for(code).name; }
const char* cudaGetErrorString(Result code) { return words_for(code).text; }
Result cudaPeekAtLastError() { return last_error(); }
Result cudaGetLastError() { return std::exchange(last_error(), Result::success); }
Result cudaDriverGetVersion(int* version) { return remember(cuDriverGetVersion(version)); }

Result cudaRuntimeGetVersion(int* version) {
  store(version, kRuntimeRelease >= 13 ? kVersion : 12090);
  return remember(version != nullptr ? Result::success : Result::invalid_value);
}

Result cudaGetDeviceCount(int* count) {
  store(count, 0);
  return call([&] { check(cuDeviceGetCount(count)); }, false);
}

Result cudaSetDevice(int device) {
  return call([&] { check(cuCtxSetCurrent(primary_context(device))); }, false);
}

Result cudaSetValidDevices(const int* devices, int count) {
  return cudaSetDevice(devices != nullptr && count > 0 ? *devices : 0);
}

/// The devices are all alike.
Result cudaChooseDevice(int* device, const char* properties) {
  return call(
      [&] {
        require(properties != nullptr);
        given(device) = 0;
      },
      false);
}

Result cudaInitDevice(int device, unsigned flags, unsigned has_flags) {
  return call(
      [&] {
        primary_context(device);
        if (has_flags != 0) check(cuDevicePrimaryCtxSetFlags_v2(device, flags));
      },
      false);
}

Result cudaGetDeviceFlags(unsigned* flags) {
  return call([&] {
    constexpr unsigned kMapsHostMemory = 8;
    check(cuCtxGetFlags(flags));
    *flags |= kMapsHostMemory;
  });
}

Result cudaGetDeviceProperties(char* properties, int device) {
  return call([&] { write_properties(properties, device); }, false);
}

Result cudaDeviceReset() {
  return call([] { check(cuDevicePrimaryCtxReset_v2(current_device())); });
}

Result cudaDeviceEnablePeerAccess(int device, unsigned flags) {
  return call([&] { check(cuCtxEnablePeerAccess(primary_context(device), flags)); });
}

Result cudaDeviceDisablePeerAccess(int device) {
  return call([&] { check(cuCtxDisablePeerAccess(primary_context(device))); });
}

Result cudaDeviceGetTexture1DLinearMaxWidth(Size* width, const Channels* channels, int device) {
  return call([&] {
    const Element element = element_of(given(channels));
    check(cuDeviceGetTexture1DLinearMaxWidth(width, element.type, element.channels, device));
  });
}

Result cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version, Uint64 flags,
                                        int* status) {
  return remember(cuGetProcAddress_v2(name, function, version, flags, status));
}

Result cudaGetDriverEntryPoint(const char* name, void** function, Uint64 flags, int* status) {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  return cudaGetDriverEntryPointByVersion(name, function, version, flags, status);
}

}  // extern "C"

WARPSIM_PER_THREAD(cudaGetDriverEntryPoint, _ptsz, 4)
WARPSIM_PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz, 5)
WARPSIM_ALIAS(cudaGetDeviceProperties_v2, cudaGetDeviceProperties, 2)
WARPSIM_ALIAS(cudaThreadExit, cudaDeviceReset, 0)

}  // namespace warpsim::cuda
