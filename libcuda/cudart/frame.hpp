// The frame that the runtime API's entry points run in: a context for the thread, and its last error.
#pragma once

#include "cuda/abi/driver.hpp"
#include "cuda/abi/forward.hpp"
#include "cudart/types.hpp"

namespace warpsim::cuda {

/// 12 or 13: the release whose ABI this library has.
extern const int kRuntimeRelease;

inline void check(Result result) {
  if (result != Result::success) fail(result);
}

/// Notes an error as the thread's last, and returns it.
Result remember(Result result);
Result& last_error();

/// Gives the thread the first device's primary context, unless it has one.
void bind_context();
/// It is retained for good.
Handle primary_context(int device);
int current_device();

Result run_call(void (*body)(const void*), const void* closure, bool needs_context);

template <typename Body>
Result call(const Body& body, bool needs_context = true) {
  return run_call([](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body, needs_context);
}

/// The driver's handle for a kernel that is given by its host function, or by such a handle.
Handle kernel_for(const void* function);
/// The host function of a driver's function, or else that itself.
void* host_function_of(Handle function);
/// The device address of bytes of a variable that is given by its shadow on the host.
Pointer symbol_address(const void* symbol, Size offset, Size size, Size* whole_size = nullptr);

Element element_of(const Channels& channels);
Channels channels_of(Element element);
Copy3d driver_copy(const RuntimeCopy& copy);
Copy3d linear_copy(Pointer to, Pointer from, Size size, Direction direction);
Copy3d copy_to_symbol(const void* symbol, Pointer from, Size size, Size offset, Direction direction);
Copy3d copy_from_symbol(Pointer to, const void* symbol, Size size, Size offset, Direction direction);
Size element_size_of(Handle array);
Result add_any_node(Handle* node, Handle graph, const Handle* after, Size count, AnyNode* described);

}  // namespace warpsim::cuda

/// A function that is the driver's in all but its name.
#define SAME(name, target, count)      \
  WARPSIM_FORWARD(name, target, count, \
                  if (const Result bound = call([] {}); bound != Result::success) return bound, remember)
#define SAME_WITH_STREAM(name, target, count) SAME(name, target, count) WARPSIM_PER_THREAD(name, _ptsz, count)
