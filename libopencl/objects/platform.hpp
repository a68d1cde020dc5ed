// The platform: the devices, and the runtime below them.
#pragma once

#include <span>

#include "opencl/objects/device.hpp"

namespace warpsim::opencl {

inline constexpr const char* kProfile = "FULL_PROFILE";
inline constexpr cl_version kNumericVersion = CL_MAKE_VERSION(3, 0, 0);

struct Platform : Handled<cl_platform_id, CL_INVALID_PLATFORM> {
  explicit Platform(runtime::Runtime& shared);

  /// The devices of a type. Fails if there are none.
  Devices devices_of(cl_device_type type) const;

  runtime::Runtime& below;
  const config::Settings& settings = below.settings;
  Devices devices;
  unsigned ptx_files_read = 0;
  /// Shared with each unfinished command and user event before whose end the application's memory may rightly
  /// change.
  const std::shared_ptr<void> host_changes = std::make_shared<char>();
};

/// There is one as soon as any handle is valid.
inline Platform& platform() { return *library().platform; }
inline runtime::Scheduler& scheduler() { return platform().below.scheduler; }
inline const config::Config& gpu_config() { return platform().settings.gpu; }

/// The optional features of OpenCL C.
std::vector<cl_name_version> features();
/// The extensions of the platform, which are also those of each device.
std::vector<cl_name_version> extensions();
std::string extension_names();

}  // namespace warpsim::opencl
