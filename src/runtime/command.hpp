// What a stream is asked to do.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "capture/recording.hpp"
#include "runtime/box.hpp"

namespace warpsim::runtime {

/// It only orders other commands.
struct Marker {};

struct KernelLaunch {
  device::Launch launch;
  std::shared_ptr<capture::Recording> recording;  ///< If it is being captured.
  /// Called without the lock, with the message, if the kernel faults.
  std::function<void(const std::string&)> on_fault;
  /// Called with the lock held, when the kernel has had its effect. Returning false fails the task.
  std::function<bool(const device::Completion&)> approve;
};

/// The boxes have one extent.
struct Copy {
  Box from, to;
  std::shared_ptr<const void> staged;  ///< Owns `from`, if that is a copy of the application's bytes.
  bool is_between_devices = false;
};

struct Fill {
  Box box;
  std::vector<std::byte> pattern;
};

/// Bytes that move only in the model, as those of a map do. The data has one copy, so they just take time.
struct Migration {
  /// With none, the command's own uses bring the bytes from other devices, and it lasts as long as that does.
  std::optional<device::Transfer::Kind> kind;
  std::vector<Box> boxes;
};

/// It is called without the lock, and later commands wait for it. It may make calls that don't block.
using HostCall = std::function<void()>;

/// Bytes of a buffer that a command touches.
struct Use {
  std::shared_ptr<Buffer> buffer;
  std::size_t offset = 0, size = 0;
  bool reads = false;   ///< The bytes must first come to the command's device.
  bool writes = false;  ///< Afterwards no other device has them.
};

struct Dependency {
  std::shared_ptr<Task> task;
  bool passes_failure = false;  ///< A stream's own order only delays.
};

struct Command {
  std::variant<Marker, KernelLaunch, Copy, Fill, Migration, HostCall> work;
  std::vector<Use> uses;
  std::vector<Dependency> after;
  std::vector<std::shared_ptr<const void>> kept;  ///< The API's objects that must live until it is done.

  Nanoseconds latency{};  ///< From its submission to its earliest start.
  Nanoseconds gap{};      ///< From the end of what it waits for to its earliest start.
  device::TransferCost cost;

  KernelLaunch* launch() { return std::get_if<KernelLaunch>(&work); }
  /// What a device has to move for it, if anything.
  std::optional<device::Transfer> transfer() const;
  /// Whether it gives the application bytes in memory that no buffer owns, or runs its code.
  bool reaches_host() const;
};

}  // namespace warpsim::runtime
