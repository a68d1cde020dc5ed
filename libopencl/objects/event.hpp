// An event: the state of one command, or a user event.
#pragma once

#include "opencl/objects/context.hpp"
#include "opencl/schedule/command.hpp"

namespace warpsim::opencl {

struct Queue;

struct Event : Handled<cl_event, CL_INVALID_EVENT> {
  struct Callback {
    cl_int trigger;
    void (*function)(cl_event, cl_int, void*);
    void* user_data;
  };

  bool ended() const { return status <= CL_COMPLETE; }
  bool failed() const { return status < CL_COMPLETE; }
  /// Moves the status forward, and sends off the callbacks that are then due.
  void set_status(cl_int reached);

  std::shared_ptr<Context> context;
  std::shared_ptr<Queue> queue;  ///< Null for a user event.
  std::uint64_t number = 0;      ///< Its place in the queue, from 1.
  cl_command_type type = CL_COMMAND_USER;
  cl_int status = CL_QUEUED;
  bool profiled = false;
  std::vector<Callback> callbacks;
  std::shared_ptr<void> host_change;  ///< See Platform::host_changes.

  // The rest belongs to the timeline.
  std::unique_ptr<Command> command;  ///< Until it ends.
  std::vector<Dependency> dependents;
  unsigned unmet = 0;            ///< Dependencies that have not ended.
  cl_int outcome = CL_COMPLETE;  ///< The status that it will end with.
  bool settled = false;          ///< The timeline has seen it end.
  Nanoseconds queued{}, start{}, end{};
};

}  // namespace warpsim::opencl
