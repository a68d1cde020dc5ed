// The library's one global object, and the frame that every entry point runs in. The runtime's lock guards it
// all.
#pragma once

#include <cmath>
#include <unordered_map>

#include "cuda/abi/driver.hpp"
#include "device/samples.hpp"
#include "runtime/runtime.hpp"

namespace warpsim::cuda {

struct Block;
struct Context;
struct Pool;

/// What the application has a handle for. A handle is never used twice, so a stale one is always found out.
struct Object {
  virtual ~Object() = default;

  Handle handle = nullptr;
  const Context* owner = nullptr;  ///< If it has one, it goes when that does.
};

struct Device {
  unsigned index = 0;  ///< In the runtime.
  std::shared_ptr<Context> primary;
  std::shared_ptr<Pool> default_pool, pool, graph_pool;
  Size used_bytes = 0;
};

struct Library {
  runtime::Runtime* below = nullptr;  ///< From `cuInit` on.
  std::vector<Device> devices;        ///< The visible ones.
  std::unordered_map<Handle, std::shared_ptr<Object>> objects;
  std::map<Pointer, std::shared_ptr<Block>> blocks;
  Uint64 serial = 0;
  std::string last_warning;  ///< For the log of a compilation.
};

/// It has no destructor, since the application's own destructors may still call.
struct Thread {
  std::array<Handle, 64> contexts;
  unsigned depth;
  bool has_own_default;
  int capture_mode;
  Uint64 serial;
};

Library& library();
Thread& this_thread();
inline runtime::Scheduler& scheduler() { return library().below->scheduler; }
inline const config::Config& gpu() { return library().below->settings.gpu; }
/// The application learns these keys' values, which a sweep that shares its samples must know.
inline void disclose(std::initializer_list<const char*> keys) {
  device::note_keys_asked(library().below->settings, keys);
}
inline void disclose_occupancy() { device::note_occupancy_asked(library().below->settings); }
Device& device_at(int ordinal);
inline Nanoseconds rounded(double time) { return Nanoseconds(std::llround(time)); }

/// Tells the user, once.
void warn(const std::string& message);
[[noreturn]] void fail(Result code, const std::string& message);
[[noreturn]] void unsupported(const std::string& what);

/// Gives an object a handle, which keeps it alive.
Handle publish(std::shared_ptr<Object> object, const Context* owner = nullptr);
void retire(const Object& object);
std::shared_ptr<Object> find_object(Handle handle);

template <typename T>
std::shared_ptr<T> find(Handle handle) {
  return std::dynamic_pointer_cast<T>(find_object(handle));
}

template <typename T>
std::shared_ptr<T> get(Handle handle, Result code = Result::invalid_handle) {
  auto object = find<T>(handle);
  require(object != nullptr, code);
  return object;
}

Result run_entry(void (*body)(const void*), const void* closure, bool starts);

/// Runs the body of an entry point under the lock, and turns what it throws into a code. Unless it `starts`
/// the library, it fails before `cuInit`.
template <typename Body>
Result entry(const Body& body, bool starts = false) {
  return run_entry([](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body, starts);
}

/// The same for a body that returns the call's one result.
template <typename T, typename Body>
Result answer(T* result, const Body& body) {
  return entry([&] {
    T& place = given(result);
    place = body();
  });
}

}  // namespace warpsim::cuda
