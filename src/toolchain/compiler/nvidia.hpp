// What the compiler adds for a device that answers as NVIDIA's.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace warpsim::compiler {

/// They follow those of language.hpp in CL_DEVICE_EXTENSIONS.
inline constexpr auto kNvidiaExtensions = std::to_array<std::string_view>({
    "cl_nv_compiler_options",
    "cl_nv_device_attribute_query",
    "cl_nv_pragma_unroll",
    "cl_nv_create_buffer",
});

/// An application's options for compiling source, after those of the device's identity.
inline std::string with_identity(bool is_nvidia, const std::string& options) {
  if (!is_nvidia) return options;
  std::string all = "-warpsim-as-nvidia -D__NV_CL_C_VERSION=__OPENCL_C_VERSION__ ";
  for (const std::string_view name : kNvidiaExtensions) all.append("-D").append(name).append("=1 ");
  return all + options;
}

}  // namespace warpsim::compiler
