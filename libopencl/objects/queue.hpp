// A command queue: it turns its order into dependencies between events, and hands them to the scheduler.
#pragma once

#include <map>

#include "opencl/objects/event.hpp"

namespace warpsim::opencl {

struct Queue : Handled<cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
  bool in_order() const { return (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  /// Only changes what the events report: commands run when something waits for them.
  void flush() { flushed = enqueued; }
  /// Events whose end means that all that is enqueued now has ended.
  std::vector<std::shared_ptr<Event>> frontier() const;

  std::shared_ptr<Context> context;
  std::shared_ptr<Device> device;
  cl_command_queue_properties flags = 0;
  std::vector<cl_queue_properties> properties;

  std::uint64_t enqueued = 0, flushed = 0;
  std::map<std::uint64_t, std::shared_ptr<Event>> unfinished;  ///< By number.
  std::uint64_t fence = 0;  ///< The number of the command that every later one follows.
};

/// The arguments that every clEnqueue call has.
struct Submission {
  cl_command_queue queue;
  cl_command_type type;
  cl_uint wait_count;
  const cl_event* wait_list;
  cl_event* event;
  cl_bool blocking = CL_FALSE;
};

/// Checks the wait list, enqueues the command, and waits for it if it is blocking.
void submit(const std::shared_ptr<Queue>& queue, const Submission& submission, Command command);

/// The body of a clEnqueue call. `describe` checks the call's own arguments and returns its Command.
template <typename Describe>
cl_int enqueue(const Submission& submission, const Describe& describe) {
  return entry([&] {
    const auto queue = get<Queue>(submission.queue);
    submit(queue, submission, describe(*queue));
  });
}

}  // namespace warpsim::opencl
