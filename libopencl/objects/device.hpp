// A device as the application sees it, and its limits. All devices have the same configuration.
#pragma once

#include <algorithm>

#include "opencl/core/library.hpp"
#include "support/units.hpp"

namespace warpsim::opencl {

struct Device : Handled<cl_device_id, CL_INVALID_DEVICE> {
  explicit Device(unsigned number) : index(number) {}

  cl_uint pci_bus() const { return index + 1; }

  const unsigned index;
};

using Devices = std::vector<std::shared_ptr<Device>>;

inline bool contains(const Devices& devices, const std::shared_ptr<Device>& device) {
  return std::ranges::find(devices, device) != devices.end();
}

std::vector<cl_device_id> handles_of(const Devices& devices);
/// The device behind a handle, which must be one of `allowed`.
std::shared_ptr<Device> get_device(cl_device_id handle, const Devices& allowed);
/// The devices of a list, each once. With no list, all that are allowed.
Devices get_devices(cl_uint count, const cl_device_id* handles, const Devices& allowed);

namespace limits {

inline constexpr std::size_t kWarpSize = 32;
inline constexpr std::size_t kBufferAlignment = 512;
inline constexpr std::size_t kLargestType = sizeof(cl_long16);
inline constexpr std::size_t kImage2d = 32768, kImage3d = 16384, kImageLayers = 2048, kImageBuffer = 1 << 28;

std::uint64_t max_allocation();
Dim3 max_group_shape();
constexpr std::size_t sub_groups_in(std::size_t items) { return (items + kWarpSize - 1) / kWarpSize; }

}  // namespace limits
}  // namespace warpsim::opencl
