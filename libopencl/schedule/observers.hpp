// Passes what the timeline does on to the trace and the capture, if the user asked for them.
#pragma once

#include <functional>

#include "capture/recording.hpp"
#include "config/selection.hpp"
#include "opencl/schedule/reporter.hpp"
#include "trace/trace.hpp"

namespace warpsim::opencl {

struct Command;
struct Device;
struct Event;
struct Kernel;
struct Queue;

/// Called with the lock held. A file that can't be written costs a warning, and the application goes on.
class Observers {
 public:
  Observers(const config::Settings& settings, Reporter& reporter);

  /// Gives the command a recording, if its launch is one of those to capture.
  void launch_enqueued(Command& command, const Kernel& kernel, const Device& target);
  void launch_starts(Command& command);
  void launch_ended(const Event& event, const device::Completion& completion);
  void command_ended(const Event& event);
  void migrated(unsigned device, std::uint64_t bytes, Nanoseconds start, Nanoseconds end);
  /// A child process gets rows of its own.
  void after_fork();

 private:
  trace::Row row_of(const std::shared_ptr<Queue>& queue);
  void write_trace(const std::function<void()>& write);
  void write_capture(Command& command, const std::function<void()>& write);

  const config::Settings& settings_;
  Reporter& reporter_;
  std::optional<trace::Trace> trace_;
  std::map<std::weak_ptr<Queue>, std::size_t, std::owner_less<>> queue_numbers_;
  config::Selection selection_;
  std::uint64_t launches_ = 0;
};

}  // namespace warpsim::opencl
