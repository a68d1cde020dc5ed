// The library's one global object, and the frame that every entry point runs in.
//
// One lock guards all objects. It is let go for whatever takes long or belongs to the application: compiling,
// simulating, copying, waiting and callbacks. Objects are destroyed only under the lock.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "clock/control.hpp"
#include "opencl/core/handles.hpp"

namespace warpsim::opencl {

struct Platform;

struct Runtime {
  virtual_clock::Stopping<std::mutex> mutex;  ///< Our own work takes no time under --virtual-clock.
  HandleTable handles;
  bool started = false;
  std::shared_ptr<Platform> platform;  ///< Null if the settings were refused.
  /// The application's destructor callbacks, which are due as soon as the lock is let go.
  std::vector<std::function<void()>> farewells;

  void say_farewells();
};

Runtime& runtime();

/// Lets go of the lock for a scope.
class Unlocked {
 public:
  Unlocked() { runtime().mutex.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { runtime().mutex.lock(); }
};

/// The callbacks that an object's end sets off, latest first.
class DestructorCallbacks {
 public:
  DestructorCallbacks() = default;
  DestructorCallbacks(const DestructorCallbacks&) = delete;
  DestructorCallbacks& operator=(const DestructorCallbacks&) = delete;
  ~DestructorCallbacks();

  template <typename Handle>
  void add(void (*notify)(Handle, void*), Handle handle, void* user_data) {
    require(notify != nullptr);
    callbacks_.emplace_back([=] { notify(handle, user_data); });
  }

 private:
  std::vector<std::function<void()>> callbacks_;
};

cl_int run_entry(void (*body)(const void*), const void* closure);

/// Runs the body of an entry point under the lock, and turns what it throws into an error code.
template <typename Body>
cl_int entry(const Body& body) {
  return run_entry([](const void* closure) { (*static_cast<const Body*>(closure))(); }, &body);
}

/// The same for an entry point that returns a handle or a pointer.
template <typename Body>
auto entry(cl_int* status, const Body& body) {
  decltype(body()) result = nullptr;
  store(status, entry([&] { result = body(); }));
  return result;
}

/// The object behind a handle, or null.
template <typename T>
std::shared_ptr<T> find(typename T::Handle handle) {
  return std::static_pointer_cast<T>(runtime().handles.find(handle, T::kInvalid));
}

/// The object behind a handle. Fails if there is none.
template <typename T>
std::shared_ptr<T> get(typename T::Handle handle, cl_int code = T::kInvalid) {
  auto object = find<T>(handle);
  require(object != nullptr, code);
  return object;
}

template <typename T>
cl_int retain(typename T::Handle handle) {
  return entry([&] { get<T>(handle)->retain(); });
}

template <typename T>
cl_int release(typename T::Handle handle) {
  return entry([&] { get<T>(handle)->release(); });
}

}  // namespace warpsim::opencl
