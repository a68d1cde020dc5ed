// What the threads of one random sequence share: the references that they hold, and counts that must balance.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "api/opencl.h"
#include "dice.hpp"

namespace warpsim::random_calls {

/// References to one kind of object. A handle that one thread picks may be released by another before its
/// use.
template <typename Handle>
class Pool {
 public:
  using Count = cl_int (*)(Handle);
  Pool(size_t capacity, Count retainer, Count releaser)
      : capacity_(capacity), retain_(retainer), release_(releaser) {}

  /// Takes over a reference, and gives up the oldest if there are too many.
  void add(Handle handle) {
    if (handle == nullptr) return;
    std::unique_lock lock(mutex_);
    handles_.push_back(handle);
    const bool is_full = handles_.size() > capacity_;
    lock.unlock();
    if (is_full) release(0);
  }

  Handle pick(Dice& dice) {
    const std::lock_guard lock(mutex_);
    if (handles_.empty() || dice.one_in(50)) return dice.one_in(2) ? released_ : nullptr;
    return handles_[dice.below(handles_.size())];
  }

  void retain_or_release(Dice& dice) {
    if (dice.one_in(2)) {
      release(dice.below(capacity_));
    } else if (Handle handle = pick(dice); retain_(handle) == CL_SUCCESS) {
      add(handle);
    }
  }

  /// Once the threads have ended. False if the library has ever refused a reference that we held.
  bool release_all() {
    while (!handles_.empty()) release(0);
    return !was_refused_;
  }

 private:
  void release(size_t index) {
    std::unique_lock lock(mutex_);
    if (index >= handles_.size()) return;
    Handle handle = released_ = handles_[index];
    handles_.erase(handles_.begin() + index);
    lock.unlock();
    if (release_(handle) != CL_SUCCESS) was_refused_ = true;
  }

  size_t capacity_;
  Count retain_, release_;
  std::mutex mutex_;
  std::vector<Handle> handles_;
  Handle released_ = nullptr;
  std::atomic<bool> was_refused_ = false;
};

struct World {
  std::array<cl_device_id, 2> devices{};
  cl_context context = nullptr;
  std::string binary;

  Pool<cl_command_queue> queues{5, clRetainCommandQueue, clReleaseCommandQueue};
  Pool<cl_mem> memories{8, clRetainMemObject, clReleaseMemObject};
  Pool<cl_program> programs{2, clRetainProgram, clReleaseProgram};
  Pool<cl_kernel> kernels{3, clRetainKernel, clReleaseKernel};
  Pool<cl_event> events{12, clRetainEvent, clReleaseEvent};

  /// Only the library touches these: it reads `source`, and may also write `target`.
  alignas(128) std::array<std::byte, 1 << 16> source{}, target{};
  std::atomic<long> callbacks_due = 0;
};

/// Builds the kernel `add(global int* values, int amount)`.
cl_program build_program(const World& world);

/// Makes one call, or a few that belong together. Returns the status of the last.
cl_int random_call(World& world, Dice& dice);

}  // namespace warpsim::random_calls
