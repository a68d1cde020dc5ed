// Finds the PTX in whatever an application gives as device code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpsim::cuda {

/// The size of an image that the application gave by its address alone.
inline constexpr std::size_t kUnknownSize = std::string_view::npos;

/// The image is PTX, a cubin, a fat binary, or nvcc's wrapper of one. There are several texts if it is code
/// that was compiled separately. Of a fat binary's, it chooses the one that suits `architecture`, such as 90.
/// Throws Error after telling the user why.
std::vector<std::string> ptx_in(const void* image, std::size_t size, unsigned architecture);

}  // namespace warpsim::cuda
