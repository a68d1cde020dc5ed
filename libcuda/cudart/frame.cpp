#include "cudart/frame.hpp"

#include <atomic>
#include <new>

namespace warpsim::cuda {

Result& last_error() {
  static thread_local Result error = Result::success;
  return error;
}

Result remember(Result result) {
  if (result != Result::success && result != Result::not_ready) last_error() = result;
  return result;
}

Handle primary_context(int device) {
  static std::array<std::atomic<Handle>, 64> retained;
  require(static_cast<Size>(device) < retained.size(), Result::invalid_device);
  if (retained[device] == nullptr) {
    Handle context = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, device));
    retained[device] = context;
  }
  return retained[device];
}

void bind_context() {
  Handle context = nullptr;
  if (cuCtxGetCurrent(&context) == Result::success && context != nullptr) return;
  check(cuInit(0));
  check(cuCtxSetCurrent(primary_context(0)));
}

int current_device() {
  int device = 0;
  check(cuCtxGetDevice(&device));
  return device;
}

Result run_call(void (*body)(const void*), const void* closure, bool needs_context) {
  try {
    needs_context ? bind_context() : check(cuInit(0));
    body(closure);
    return Result::success;
  } catch (const Error& error) {
    return remember(error.code);
  } catch (const std::bad_alloc&) {
    return remember(Result::out_of_memory);
  }
}

}  // namespace warpsim::cuda
