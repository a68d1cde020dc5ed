// An allocation as the application and its commands share it.
#pragma once

#include <memory>

#include "device/memory.hpp"
#include "runtime/residency.hpp"

namespace warpsim::runtime {

struct Task;

/// The bytes of all buffers.
struct Usage {
  std::uint64_t allocated = 0;  ///< In the devices' memory.
  std::uint64_t released = 0;   ///< Anywhere, but needed only by unfinished commands.
};

struct Buffer {
  Buffer(std::shared_ptr<device::Allocation> made, Usage& account, std::uint64_t tasks_so_far, bool wraps)
      : allocation(std::move(made)), is_wrapped(wraps), usage(account), born(tasks_so_far) {
    usage.allocated += is_wrapped ? 0 : allocation->size();
    usage.released += allocation->size();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    usage.allocated -= is_wrapped ? 0 : allocation->size();
    usage.released -= allocation->size();
  }

  const std::shared_ptr<device::Allocation> allocation;
  const bool is_wrapped;  ///< It was made of memory that was there, such as the application's own.
  Usage& usage;
  const std::uint64_t born;
  unsigned holders = 0;  ///< The application's objects that stand for it.

  // The rest belongs to the timeline.
  bool awaits_upload = false;  ///< Its initial contents go to the first device that uses it.
  Residency residency;
  std::shared_ptr<Task> arrival;  ///< Its latest upload or migration.
};

}  // namespace warpsim::runtime
