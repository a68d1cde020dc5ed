// The ways to our functions other than by their newest names, and the answers of those that we lack.
#include <dlfcn.h>

#include <filesystem>

#include "cuda/abi/forward.hpp"
#include "cuda/core/library.hpp"

namespace warpsim::cuda {
namespace {

/// The release in which a function took a suffix. The others have had theirs since before CUDA 11.
constexpr std::pair<std::string_view, int> kLateVersions[] = {
    {"cuCtxCreate_v3", 11040},
    {"cuCtxCreate_v4", 12050},
    {"cuCtxGetDevice_v2", 13000},
    {"cuCtxSynchronize_v2", 13000},
    {"cuGetProcAddress_v2", 12000},
    {"cuGraphAddDependencies_v2", 12030},
    {"cuGraphAddKernelNode_v2", 12000},
    {"cuGraphAddNode_v2", 12030},
    {"cuGraphExecKernelNodeSetParams_v2", 12000},
    {"cuGraphExecUpdate_v2", 12000},
    {"cuGraphGetEdges_v2", 12030},
    {"cuGraphKernelNodeGetParams_v2", 12000},
    {"cuGraphKernelNodeSetParams_v2", 12000},
    {"cuGraphNodeGetDependencies_v2", 12030},
    {"cuGraphNodeGetDependentNodes_v2", 12030},
    {"cuGraphRemoveDependencies_v2", 12030},
    {"cuMemAdvise_v2", 12020},
    {"cuMemPrefetchAsync_v2", 12020},
    {"cuStreamGetCaptureInfo_v2", 11030},
    {"cuStreamGetCaptureInfo_v3", 12030},
    {"cuStreamGetCtx_v2", 12050},
    {"cuStreamUpdateCaptureDependencies_v2", 12030}};

void* look_up(const std::string& name, int version, bool is_per_thread) {
  static void* const self = [] {
    Dl_info place{};
    dladdr(reinterpret_cast<void*>(&cuInit), &place);
    return dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  if (!name.starts_with("cu")) return nullptr;
  for (const char* suffix : {"_v4", "_v3", "_v2", ""}) {
    const std::string full = name + suffix;
    if (std::ranges::any_of(kLateVersions,
                            [&](auto late) { return late.first == full && late.second > version; }))
      continue;
    for (const char* variant : {"_ptsz", "_ptds", ""}) {
      if (!is_per_thread && *variant != '\0') continue;
      if (void* function = dlsym(self, (full + variant).c_str())) return function;
    }
  }
  return nullptr;
}

/// NVRTC can give PTX whenever it can give a cubin, and the two load alike.
int ask_nvrtc(const char* name, void* program, void* result) {
  constexpr int kInternalError = 11;
  void* function = dlsym(RTLD_DEFAULT, name);
  for (const char* file : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
    void* loaded = function == nullptr ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (loaded != nullptr) function = dlsym(loaded, name);
  }
  return function != nullptr ? reinterpret_cast<int (*)(void*, void*)>(function)(program, result)
                             : kInternalError;
}

}  // namespace

extern "C" {

Result cuGetProcAddress_v2(const char* name, void** function, int version, Uint64 flags, int* status) {
  constexpr Uint64 kPerThread = 2;
  if (name == nullptr || function == nullptr || flags > kPerThread) return Result::invalid_value;
  *function = look_up(name, version, flags == 0 ? this_thread().has_own_default : flags == kPerThread);
  store(status, *function != nullptr ? 0 : 1);
  return Result::success;
}

Result cuGetProcAddress(const char* name, void** function, int version, Uint64 flags) {
  const Result result = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return result == Result::success && *function == nullptr ? Result::not_found : result;
}

/// NVIDIA's own runtime reaches the driver through tables that are not documented.
Result cuGetExportTable(const void** table, const void* /*id*/) {
  store(table, nullptr);
  Dl_info place{};
  const std::string caller =
      dladdr(__builtin_return_address(0), &place) != 0 ? place.dli_fname : "the program";
  // NVRTC asks only for the sake of its cache.
  if (std::filesystem::path(caller).filename().string().starts_with("libnvrtc")) return Result::not_supported;
  entry(
      [&] {
        warn(caller +
             " has NVIDIA's CUDA runtime built in, which can't use the simulator. Build it with nvcc's "
             "-cudart shared, or with CMake's -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared");
      },
      true);
  return Result::not_supported;
}

int nvrtcGetCUBINSize(void* program, Size* size) { return ask_nvrtc("nvrtcGetPTXSize", program, size); }
int nvrtcGetCUBIN(void* program, char* image) { return ask_nvrtc("nvrtcGetPTX", program, image); }

}  // extern "C"

#define CALL(name, ...)
#define STREAM_CALL(name, suffix, count, ...) WARPSIM_PER_THREAD(name, suffix, count)
#include "cuda/abi/calls.def"
#include "cuda/abi/graph_calls.def"
#undef CALL
#undef STREAM_CALL

// Older names of functions whose parameters are the same.
WARPSIM_ALIAS(cuCtxDestroy, cuCtxDestroy_v2, 1)
WARPSIM_ALIAS(cuCtxPopCurrent, cuCtxPopCurrent_v2, 1)
WARPSIM_ALIAS(cuCtxPushCurrent, cuCtxPushCurrent_v2, 1)
WARPSIM_ALIAS(cuCtxCreate, cuCtxCreate_v2, 3)
WARPSIM_ALIAS(cuDeviceGetUuid, cuDeviceGetUuid_v2, 2)
WARPSIM_ALIAS(cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2, 1)
WARPSIM_ALIAS(cuDevicePrimaryCtxReset, cuDevicePrimaryCtxReset_v2, 1)
WARPSIM_ALIAS(cuDevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags_v2, 2)
WARPSIM_ALIAS(cuEventDestroy, cuEventDestroy_v2, 1)
WARPSIM_ALIAS(cuEventElapsedTime, cuEventElapsedTime_v2, 3)
WARPSIM_ALIAS(cuGraphInstantiate, cuGraphInstantiate_v2, 5)
WARPSIM_ALIAS(cuLinkAddData, cuLinkAddData_v2, 8)
WARPSIM_ALIAS(cuLinkAddFile, cuLinkAddFile_v2, 6)
WARPSIM_ALIAS(cuLinkCreate, cuLinkCreate_v2, 4)
WARPSIM_ALIAS(cuMemHostRegister, cuMemHostRegister_v2, 3)
WARPSIM_ALIAS(cuStreamDestroy, cuStreamDestroy_v2, 1)

#define ABSENT(name) WARPSIM_ABSENT(name)
#include "cuda/abi/absent.def"
#undef ABSENT

}  // namespace warpsim::cuda
