// Entry points for contexts.
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

void push(Handle context) {
  Thread& thread = this_thread();
  require(thread.depth < thread.contexts.size(), Result::out_of_memory);
  thread.contexts[thread.depth++] = context;
}

void set_flags(Context& context, unsigned flags) {
  require(flags <= 0xff);
  context.flags = flags;
}

Size& limit_of(Context& context, int limit) {
  require(static_cast<Size>(limit) < context.preferences.limits.size(), Result::unsupported_limit);
  return context.preferences.limits[limit];
}

}  // namespace

extern "C" {

Result cuDevicePrimaryCtxRetain(Handle* context, int device) {
  return answer(context, [&] {
    Context& primary = *device_at(device).primary;
    ++primary.retained;
    return primary.handle;
  });
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  return entry([&] {
    Context& primary = *device_at(device).primary;
    require(primary.retained > 0, Result::invalid_context);
    if (--primary.retained == 0) primary.reset();
  });
}

Result cuDevicePrimaryCtxReset_v2(int device) {
  return entry([&] { device_at(device).primary->reset(); });
}

Result cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags) {
  return entry([&] { set_flags(*device_at(device).primary, flags); });
}

Result cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  return entry([&] {
    given(flags) = device_at(device).primary->flags;
    given(is_active) = device_at(device).primary->retained > 0 ? 1 : 0;
  });
}

Result cuCtxCreate_v2(Handle* context, unsigned flags, int device) {
  return answer(context, [&] {
    const auto made = std::make_shared<Context>(device_at(device).primary->ordinal);
    set_flags(*made, flags);
    push(publish(made));
    return made->handle;
  });
}

Result cuCtxCreate_v3(Handle* context, const void* affinities, int count, unsigned flags, int device) {
  if (affinities != nullptr && count > 0) return absent("a context on part of a device");
  return cuCtxCreate_v2(context, flags, device);
}

/// The parameters begin with a list of affinities.
Result cuCtxCreate_v4(Handle* context, void* const* parameters, unsigned flags, int device) {
  return cuCtxCreate_v3(context, parameters != nullptr ? parameters[0] : nullptr, 1, flags, device);
}

Result cuCtxDestroy_v2(Handle handle) {
  return entry([&] {
    require(handle != nullptr);
    const auto context = context_for(handle);
    require(!context->is_primary(), Result::invalid_context);
    retire(*context);
    context->reset();
    if (current_handle() == handle) --this_thread().depth;
  });
}

Result cuCtxAttach(Handle* handle, unsigned flags) {
  return answer(handle, [&] {
    require(flags == 0);
    ++current_context()->retained;
    return current_handle();
  });
}

Result cuCtxDetach(Handle handle) {
  bool is_last = false;
  const Result result = entry([&] {
    const auto context = get<Context>(handle, Result::invalid_context);
    is_last = context->retained == 0;
    if (!is_last) --context->retained;
  });
  return is_last ? cuCtxDestroy_v2(handle) : result;
}

Result cuCtxPushCurrent_v2(Handle context) {
  return entry([&] {
    require(context != nullptr);
    push(context_for(context)->handle);
  });
}

Result cuCtxPopCurrent_v2(Handle* context) {
  return entry([&] {
    store(context, current_handle());
    require(this_thread().depth > 0, Result::invalid_context);
    --this_thread().depth;
  });
}

Result cuCtxSetCurrent(Handle context) {
  return entry([&] {
    if (context != nullptr) context_for(context);
    if (this_thread().depth > 0) --this_thread().depth;
    if (context != nullptr) push(context);
  });
}

Result cuCtxGetCurrent(Handle* context) {
  return answer(context, [] { return current_handle(); });
}

Result cuCtxGetDevice_v2(int* device, Handle context) {
  return answer(device, [&] { return context_for(context)->ordinal; });
}

Result cuCtxGetDevice(int* device) { return cuCtxGetDevice_v2(device, nullptr); }

Result cuCtxGetFlags(unsigned* flags) {
  return answer(flags, [] { return current_context()->flags; });
}

Result cuCtxSetFlags(unsigned flags) {
  return entry([&] { set_flags(*current_context(), flags); });
}

Result cuCtxGetId(Handle context, Uint64* id) {
  return answer(id, [&] { return reinterpret_cast<Uint64>(context_for(context)->handle); });
}

Result cuCtxGetApiVersion(Handle context, unsigned* version) {
  return answer(version, [&] {
    constexpr unsigned kSinceSecondVersion = 3020;
    context_for(context);
    return kSinceSecondVersion;
  });
}

Result cuCtxSynchronize_v2(Handle handle) {
  return entry([&] {
    const auto context = context_for(handle);
    for (const auto& stream : context->streams) stream->require_no_capture();
    context->synchronize();
  });
}

Result cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

Result cuCtxGetLimit(Size* value, int limit) {
  return answer(value, [&] { return limit_of(*healthy_context(), limit); });
}

Result cuCtxSetLimit(int limit, Size value) {
  return entry([&] {
    constexpr Size kLargestStack = 512 << 10;
    const auto context = healthy_context();
    Size& place = limit_of(*context, limit);
    if (limit == Context::stack) require(value <= kLargestStack);
    if (limit == Context::heap_size) require(!context->heap || value == place);
    if (limit == Context::heap_size) require(value <= gpu().dram.size, Result::out_of_memory);
    place = value;
  });
}

Result cuCtxGetCacheConfig(int* choice) {
  return answer(choice, [] { return healthy_context()->preferences.cache; });
}

Result cuCtxSetCacheConfig(int choice) {
  return entry([&] {
    require(choice >= 0 && choice <= 3);
    healthy_context()->preferences.cache = choice;
  });
}

Result cuCtxGetSharedMemConfig(int* choice) {
  return answer(choice, [] { return healthy_context()->preferences.bank_size; });
}

/// Banks are 4 bytes wide whatever is asked, as on every card since Kepler.
Result cuCtxSetSharedMemConfig(int choice) {
  return entry([&] {
    healthy_context();
    require(choice >= 0 && choice <= 2);
  });
}

Result cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return entry([&] {
    current_context();
    store(least, 0);
    store(greatest, kMostUrgent);
  });
}

/// No line persists in our L2.
Result cuCtxResetPersistingL2Cache() {
  return entry([] { healthy_context(); });
}

Result cuCtxEnablePeerAccess(Handle peer, unsigned flags) {
  return entry([&] {
    const auto context = healthy_context();
    require(flags == 0);
    require(get<Context>(peer, Result::invalid_context)->ordinal != context->ordinal, Result::invalid_device);
    require(context->peers.insert(peer).second, Result::peer_access_already_enabled);
  });
}

Result cuCtxDisablePeerAccess(Handle peer) {
  return entry([&] { require(healthy_context()->peers.erase(peer) != 0, Result::peer_access_not_enabled); });
}

}  // extern "C"
}  // namespace warpsim::cuda
