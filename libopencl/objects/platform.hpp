// The platform: the settings of this run, and all that its devices share.
#pragma once

#include <span>

#include "opencl/objects/device.hpp"
#include "opencl/schedule/scheduler.hpp"

namespace warpsim::opencl {

inline constexpr const char* kVendor = "warpsim";
inline constexpr const char* kVersion = "OpenCL 3.0 warpsim " WARPSIM_VERSION;
inline constexpr const char* kProfile = "FULL_PROFILE";
inline constexpr cl_version kNumericVersion = CL_MAKE_VERSION(3, 0, 0);

struct Platform : Handled<cl_platform_id, CL_INVALID_PLATFORM> {
  explicit Platform(config::Settings chosen);

  /// The devices of a type. Fails if there are none.
  Devices devices_of(cl_device_type type) const;

  const config::Settings settings;
  Devices devices;
  device::AddressSpace address_space;
  std::uint64_t allocated_bytes = 0;
  unsigned ptx_files_read = 0;
  /// Shared with each unfinished event before whose end the application's memory may rightly change.
  const std::shared_ptr<void> host_changes = std::make_shared<char>();
  Reporter reporter{settings};
  Observers observers{settings, reporter};
  Scheduler scheduler{settings, reporter, observers};
};

/// There is one as soon as any handle is valid.
inline Platform& platform() { return *runtime().platform; }
inline const config::Config& gpu_config() { return platform().settings.gpu; }

std::vector<cl_name_version> with_version(std::span<const std::string_view> names, cl_version version);
/// The extensions of the platform, which are also those of each device.
std::vector<cl_name_version> extensions();
std::string extension_names();

}  // namespace warpsim::opencl
