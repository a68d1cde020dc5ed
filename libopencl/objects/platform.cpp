// Entry points for the platform, and for finding it through an ICD loader.
#include "opencl/objects/platform.hpp"

#include "compiler/language.hpp"
#include "compiler/nvidia.hpp"
#include "opencl/core/reply.hpp"
#include "opencl/objects/identity.hpp"

namespace warpsim::opencl {
namespace {

/// A null handle means the only platform.
Platform& platform_or_default(cl_platform_id handle) {
  require(library().platform && (handle == nullptr || find<Platform>(handle)), CL_INVALID_PLATFORM);
  return platform();
}

cl_name_version with_version(std::string_view name, cl_version version) {
  cl_name_version named{version};
  name.copy(named.name, sizeof named.name - 1);
  return named;
}

}  // namespace

Platform::Platform(runtime::Runtime& shared) : below(shared) {
  for (unsigned index = 0; index < settings.devices; ++index)
    devices.push_back(std::make_shared<Device>(index));
}

Devices Platform::devices_of(cl_device_type type) const {
  constexpr cl_device_type kKnown = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                    CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require((type & kKnown) != 0, CL_INVALID_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return devices;
  require((type & CL_DEVICE_TYPE_DEFAULT) != 0, CL_DEVICE_NOT_FOUND);
  return {devices.front()};
}

std::vector<cl_name_version> features() {
  std::vector<cl_name_version> list;
  const auto add = [&](std::span<const std::string_view> names) {
    for (const std::string_view name : names) list.push_back(with_version(name, kNumericVersion));
  };
  add(compiler::kFeatures);
  if (gpu_config().answers_as_nvidia()) return list;
  add(compiler::kOwnFeatures);
  add(compiler::kOwnAtomicFeatures);
  return list;
}

std::vector<cl_name_version> extensions() {
  std::vector<cl_name_version> list;
  const auto add = [&](std::span<const std::string_view> names) {
    for (const std::string_view name : names)
      list.push_back(with_version(name, CL_MAKE_VERSION(name == "cl_khr_integer_dot_product" ? 2 : 1, 0, 0)));
  };
  add(compiler::kExtensions);
  gpu_config().answers_as_nvidia() ? add(compiler::kNvidiaExtensions) : add(compiler::kOwnExtensions);
  return list;
}

std::string extension_names() {
  std::string names;
  for (const auto& extension : extensions()) names += std::string(names.empty() ? "" : " ") + extension.name;
  return names;
}

extern "C" {

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return entry([&] {
    require(platforms != nullptr ? capacity > 0 : count != nullptr);
    store(count, library().platform ? 1 : 0);
    require(library().platform != nullptr, CL_PLATFORM_NOT_FOUND_KHR);
    store(platforms, platform().handle());
  });
}

cl_int clGetPlatformInfo(cl_platform_id handle, cl_platform_info name, size_t capacity, void* value,
                         size_t* size) {
  return entry([&] {
    platform_or_default(handle);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_PLATFORM_PROFILE: return reply.text(kProfile);
      case CL_PLATFORM_VERSION: return reply.text(identity().platform_version);
      case CL_PLATFORM_NUMERIC_VERSION: return reply.put<cl_version>(kNumericVersion);
      case CL_PLATFORM_NAME: return reply.text("warpsim");
      case CL_PLATFORM_VENDOR: return reply.text(identity().vendor);
      case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("WARPSIM");
      case CL_PLATFORM_EXTENSIONS: return reply.text(extension_names());
      case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return reply.list(extensions());
      case CL_PLATFORM_HOST_TIMER_RESOLUTION: return reply.put<cl_ulong>(0);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetDeviceIDs(cl_platform_id handle, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
  return entry([&] {
    const Platform& self = platform_or_default(handle);
    require(devices != nullptr ? capacity > 0 : count != nullptr);
    store(count, 0);
    const auto found = handles_of(self.devices_of(type));
    if (devices != nullptr)
      std::copy_n(found.begin(), std::min<std::size_t>(capacity, found.size()), devices);
    store(count, found.size());
  });
}

void* clGetExtensionFunctionAddress(const char* name) {
  const std::string_view wanted = name == nullptr ? "" : name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(&clGetPlatformIDs);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(&clGetPlatformInfo);
  if (wanted == "clGetKernelSubGroupInfoKHR") return reinterpret_cast<void*>(&clGetKernelSubGroupInfo);
  return nvidia_function(wanted);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id handle, const char* name) {
  const bool is_ours = entry([&] { get<Platform>(handle); }) == CL_SUCCESS;
  return is_ours ? clGetExtensionFunctionAddress(name) : nullptr;
}

// The compiler is another process, so there is nothing to unload.
cl_int clUnloadCompiler() { return CL_SUCCESS; }
cl_int clUnloadPlatformCompiler(cl_platform_id handle) {
  return entry([&] { get<Platform>(handle); });
}

}  // extern "C"
}  // namespace warpsim::opencl
