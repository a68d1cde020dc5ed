// The library's life in someone's process: the first call, each call, fork and exit.
#include "opencl/core/runtime.hpp"

#include <pthread.h>

#include <thread>

#include "opencl/objects/platform.hpp"

namespace warpsim::opencl {
namespace {

void start(Runtime& state) {
  state.started = true;
  try {
    state.platform = std::make_shared<Platform>(config::settings_from_environment());
  } catch (const config::Error& error) {
    print_message(error.what());
    return;
  }
  pthread_atfork([] { runtime().mutex.lock(); }, [] { runtime().mutex.unlock(); },
                 [] {
                   platform().reporter.after_fork();
                   platform().scheduler.after_fork();
                   runtime().mutex.unlock();
                 });
}

/// Runs after the application's own exit handlers and static destructors, which may still launch kernels.
[[gnu::destructor]] void report_at_exit() {
  // A signal handler may call exit() on the thread that holds the lock, so don't wait for it for ever.
  std::unique_lock lock(runtime().mutex, std::defer_lock);
  for (int attempt = 0; attempt < 1000 && !lock.try_lock(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (lock && runtime().platform) platform().reporter.print_summary();
}

}  // namespace

void fail(cl_int code) { throw Error{code}; }

Runtime& runtime() {
  static Runtime state;
  return state;
}

void Runtime::say_farewells() {
  if (farewells.empty()) return;
  const auto due = std::exchange(farewells, {});
  const Unlocked unlocked;
  for (const auto& callback : due) callback();
}

DestructorCallbacks::~DestructorCallbacks() {
  auto& farewells = runtime().farewells;
  farewells.insert(farewells.end(), callbacks_.rbegin(), callbacks_.rend());
}

cl_int run_entry(void (*body)(const void*), const void* closure) {
  Runtime& state = runtime();
  const std::lock_guard lock(state.mutex);
  cl_int status = CL_SUCCESS;
  try {
    if (!state.started) start(state);
    body(closure);
  } catch (const Error& error) {
    status = error.code;
  } catch (const std::bad_alloc&) {
    status = CL_OUT_OF_HOST_MEMORY;
  } catch (const std::exception& error) {
    print_message(error.what());
    status = CL_OUT_OF_RESOURCES;
  }
  state.say_farewells();
  return status;
}

}  // namespace warpsim::opencl

/// The linker sends here each request from this library to destroy a static object at exit, and it is
/// dropped. The application may call us from its own destructors, or from threads that are still running
/// then.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
