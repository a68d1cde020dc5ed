// A context: some devices, and the shared virtual memory allocated for them.
#pragma once

#include <map>
#include <string>

#include "opencl/objects/device.hpp"

namespace warpsim::opencl {

struct Memory;

/// The application's callback for errors that no call returns.
struct ErrorCallback {
  void (*function)(const char*, const void*, size_t, void*) = nullptr;
  void* user_data = nullptr;

  void operator()(const std::string& message) const {
    if (function != nullptr) function(message.c_str(), nullptr, 0, user_data);
  }
};

struct Context : Handled<cl_context, CL_INVALID_CONTEXT> {
  /// The block of shared virtual memory that holds an address, or null.
  std::shared_ptr<Memory> shared_block_at(const void* address) const;

  Devices devices;
  std::vector<cl_context_properties> properties;
  ErrorCallback notify;
  std::map<const void*, std::shared_ptr<Memory>> shared_blocks;  ///< By their first byte.
  DestructorCallbacks on_destruction;
};

/// The object behind a handle, which must belong to the context.
template <typename T>
std::shared_ptr<T> get_in(const std::shared_ptr<Context>& context, typename T::Handle handle,
                          cl_int code = T::kInvalid) {
  auto object = get<T>(handle, code);
  require(object->context == context, CL_INVALID_CONTEXT);
  return object;
}

}  // namespace warpsim::opencl
