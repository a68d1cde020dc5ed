// Khronos' declarations of the API, and how a call fails.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include <cstddef>

namespace warpsim::opencl {

/// Thrown anywhere below an entry point, which returns the code.
struct Error {
  cl_int code;
};

[[noreturn]] void fail(cl_int code);

inline void require(bool holds, cl_int code = CL_INVALID_VALUE) {
  if (!holds) fail(code);
}

/// The API passes a list as a count and a pointer, which must be both present or both absent.
inline void require_list(cl_uint count, const void* list, cl_int code = CL_INVALID_VALUE) {
  require((count == 0) == (list == nullptr), code);
}

/// Writes a result that the application may have declined.
template <typename T, typename Value>
void store(T* place, const Value& value) {
  if (place != nullptr) *place = value;
}

/// a * b + c, for sizes that the application chose.
inline std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c, cl_int code = CL_INVALID_VALUE) {
  std::size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result), code);
  return result;
}

/// Whether `size` things from `offset` on lie within `limit`.
constexpr bool fits(std::size_t offset, std::size_t size, std::size_t limit) {
  return offset <= limit && size <= limit - offset;
}

}  // namespace warpsim::opencl
