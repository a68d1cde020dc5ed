// Entry points that launch and describe kernels.
#include <algorithm>

#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

/// The `<<<...>>>` of launches whose arguments are being evaluated, which may launch others.
struct Configurations {
  std::array<RuntimeLaunchConfig, 32> stack;
  unsigned depth = 0;
};

Configurations& configurations() {
  static thread_local Configurations state;
  return state;
}

LaunchConfig driver_config(const RuntimeLaunchConfig* config) {
  const unsigned shared_bytes = std::min<Size>(given(config).shared_bytes, UINT32_MAX);
  return {{config->grid, config->block, shared_bytes},
          config->stream,
          config->attributes,
          config->attribute_count};
}

/// Before CUDA 13, sizes that no kernel can have got a code of their own.
bool is_impossible(const LaunchShape& shape) {
  constexpr unsigned kMostThreads = 1024, kDeepest = 64, kMostRows = 0xffff;
  const auto [grid, block, shared_bytes] = shape;
  return grid.x - 1 >= INT32_MAX || grid.y - 1 >= kMostRows || grid.z - 1 >= kMostRows ||
         block.z > kDeepest || Uint64{block.x} * block.y * block.z - 1 >= kMostThreads;
}

}  // namespace

extern "C" {

Result cudaLaunchKernelExC(const RuntimeLaunchConfig* config, const void* function, void** arguments) {
  return call([&] {
    const LaunchConfig same = driver_config(config);
    Handle kernel = kernel_for(function);
    require(kRuntimeRelease >= 13 || !is_impossible(same.shape), Result::invalid_configuration);
    check(cuLaunchKernelEx(&same, kernel, arguments, nullptr));
  });
}

Result cudaLaunchKernel(const void* function, Triple grid, Triple block, void** arguments, Size shared_bytes,
                        Handle stream) {
  const RuntimeLaunchConfig config{grid, block, shared_bytes, stream};
  return cudaLaunchKernelExC(&config, function, arguments);
}

Result cudaLaunchCooperativeKernel(const void* function, Triple grid, Triple block, void** arguments,
                                   Size shared_bytes, Handle stream) {
  const LaunchAttribute together{LaunchAttribute::cooperative, {.number = 1}};
  const RuntimeLaunchConfig config{grid, block, shared_bytes, stream, &together, 1};
  return cudaLaunchKernelExC(&config, function, arguments);
}

// NOLINTBEGIN(*-reserved-identifier): nvcc chose these names.
unsigned __cudaPushCallConfiguration(Triple grid, Triple block, Size shared_bytes, Handle stream) {
  auto& [stack, depth] = configurations();
  if (depth == stack.size()) return static_cast<unsigned>(remember(Result::out_of_memory));
  stack[depth++] = {grid, block, shared_bytes, stream};
  return 0;
}

Result __cudaPopCallConfiguration(Triple* grid, Triple* block, Size* shared_bytes, Handle* stream) {
  auto& [stack, depth] = configurations();
  if (depth == 0) return remember(Result::missing_configuration);
  const RuntimeLaunchConfig& config = stack[--depth];
  *grid = config.grid;
  *block = config.block;
  *shared_bytes = config.shared_bytes;
  *stream = config.stream;
  return Result::success;
}

/// Its result goes only to `__cudaLaunchKernel`, which can then fail with the true reason each time.
Result __cudaGetKernel(const void** kernel, const void* function) {
  *kernel = function;
  return Result::success;
}

WARPSIM_ALIAS(__cudaLaunchKernel, cudaLaunchKernel, 6)
WARPSIM_PER_THREAD(__cudaLaunchKernel, _ptsz, 6)
// NOLINTEND(*-reserved-identifier)

Result cudaGetKernel(Handle* kernel, const void* function) {
  return call([&] { given(kernel) = kernel_for(function); });
}

Result cudaGetFuncBySymbol(Handle* result, const void* function) {
  return call([&] { check(cuKernelGetFunction(result, kernel_for(function))); });
}

Result cudaFuncGetAttributes(FunctionAttributes* attributes, const void* function) {
  return call([&] {
    using enum FunctionAttribute;
    constexpr std::array kBytes{shared_bytes, constant_bytes, local_bytes};
    constexpr std::array kNumbers{max_threads,          registers,          ptx_version,   binary_version,
                                  cache_mode,           max_dynamic_shared, carveout,      needs_cluster,
                                  cluster_width,        cluster_height,     cluster_depth, cluster_policy,
                                  allows_large_clusters};
    const auto read = [kernel = kernel_for(function)](FunctionAttribute which) {
      int value = 0;
      check(cuFuncGetAttribute(&value, which, kernel));
      return value;
    };
    std::ranges::transform(kBytes, given(attributes).bytes.begin(), read);
    std::ranges::transform(kNumbers, attributes->numbers.begin(), read);
  });
}

Result cudaFuncSetAttribute(const void* function, FunctionAttribute attribute, int value) {
  return call([&] { check(cuFuncSetAttribute(kernel_for(function), attribute, value)); });
}

Result cudaFuncSetCacheConfig(const void* function, int choice) {
  return call([&] { check(cuFuncSetCacheConfig(kernel_for(function), choice)); });
}

Result cudaFuncSetSharedMemConfig(const void* function, int choice) {
  return call([&] { check(cuFuncSetSharedMemConfig(kernel_for(function), choice)); });
}

Result cudaFuncGetName(const char** name, const void* function) {
  return call([&] { check(cuFuncGetName(name, kernel_for(function))); });
}

Result cudaFuncGetParamInfo(const void* function, Size index, Size* offset, Size* size) {
  return call([&] { check(cuFuncGetParamInfo(kernel_for(function), index, offset, size)); });
}

Result cudaKernelSetAttributeForDevice(Handle kernel, FunctionAttribute attribute, int value, int device) {
  return call([&] { check(cuKernelSetAttribute(attribute, value, kernel, device)); });
}

Result cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                              Size shared_bytes, unsigned flags) {
  return call([&] {
    check(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel_for(function), threads,
                                                               shared_bytes, flags));
  });
}

Result cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                     Size shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes, 0);
}

Result cudaOccupancyAvailableDynamicSMemPerBlock(Size* bytes, const void* function, int blocks, int threads) {
  return call(
      [&] { check(cuOccupancyAvailableDynamicSMemPerBlock(bytes, kernel_for(function), blocks, threads)); });
}

Result cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                      const RuntimeLaunchConfig* config) {
  return call([&] {
    const LaunchConfig same = driver_config(config);
    check(cuOccupancyMaxActiveClusters(clusters, kernel_for(function), &same));
  });
}

Result cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                            const RuntimeLaunchConfig* config) {
  return call([&] {
    const LaunchConfig same = driver_config(config);
    check(cuOccupancyMaxPotentialClusterSize(blocks, kernel_for(function), &same));
  });
}

Result cudaGetSymbolAddress(Pointer* address, const void* symbol) {
  return call([&] { given(address) = symbol_address(symbol, 0, 0); });
}

Result cudaGetSymbolSize(Size* size, const void* symbol) {
  return call([&] { symbol_address(symbol, 0, 0, &given(size)); });
}

}  // extern "C"

WARPSIM_PER_THREAD(cudaLaunchKernel, _ptsz, 6)
WARPSIM_PER_THREAD(cudaLaunchKernelExC, _ptsz, 3)
WARPSIM_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz, 6)

}  // namespace warpsim::cuda
