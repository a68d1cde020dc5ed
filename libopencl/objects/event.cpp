// Entry points for events.
#include "opencl/objects/event.hpp"

#include "opencl/core/reply.hpp"
#include "opencl/objects/platform.hpp"
#include "opencl/objects/queue.hpp"

namespace warpsim::opencl {
namespace {

std::function<void()> bind_callback(const std::shared_ptr<Event>& event, const Event::Callback& callback) {
  // It holds the event, so that the handle is valid during the call.
  return [event, callback, handle = event->handle(),
          status = event->failed() ? event->status : callback.trigger] {
    callback.function(handle, status, callback.user_data);
  };
}

/// Simulated time passes only while the application waits, and polling is a way to wait. A command that has
/// not been flushed gets one look at it as it is.
cl_int poll(const std::shared_ptr<Event>& event) {
  if (!event->queue || event->ended()) return event->status;
  const bool was_flushed = event->number <= event->queue->flushed;
  event->queue->flush();
  if (!was_flushed) return event->status;
  platform().scheduler.pursue(event);
  return std::min(event->status, CL_SUBMITTED);
}

}  // namespace

void Event::set_status(cl_int reached) {
  status = reached;
  if (ended()) host_change.reset();
  std::erase_if(callbacks, [&](const Callback& callback) {
    if (callback.trigger < status) return false;
    platform().scheduler.deliver(
        bind_callback(std::static_pointer_cast<Event>(shared_from_this()), callback));
    return true;
  });
}

extern "C" {

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  return entry(status, [&] {
    const auto event = std::make_shared<Event>();
    event->context = get<Context>(context);
    event->status = CL_SUBMITTED;
    event->host_change = platform().host_changes;
    return event->publish();
  });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return entry([&] {
    const auto event = get<Event>(handle);
    require(!event->queue, CL_INVALID_EVENT);
    require(status <= CL_COMPLETE);
    require(!event->ended(), CL_INVALID_OPERATION);
    event->set_status(status);
    platform().scheduler.user_event_ended(event);
  });
}

cl_int clRetainEvent(cl_event handle) { return retain<Event>(handle); }
cl_int clReleaseEvent(cl_event handle) { return release<Event>(handle); }

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  return entry([&] {
    require(count > 0 && handles != nullptr);
    const auto context = get<Event>(handles[0])->context;
    std::vector<std::shared_ptr<Event>> events(count);
    for (cl_uint i = 0; i < count; ++i) events[i] = get_in<Event>(context, handles[i]);
    for (const auto& event : events) platform().scheduler.wait(event);
    require(std::ranges::none_of(events, &Event::failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int trigger, void (*notify)(cl_event, cl_int, void*),
                          void* user_data) {
  return entry([&] {
    const auto event = get<Event>(handle);
    require(notify != nullptr && trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED);
    const Event::Callback callback{trigger, notify, user_data};
    if (event->status > trigger) {
      platform().scheduler.watch(event);
      event->callbacks.push_back(callback);
      return;
    }
    const auto call = bind_callback(event, callback);
    const Unlocked unlocked;
    call();
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto event = get<Event>(handle);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_EVENT_COMMAND_QUEUE:
        return reply.put<cl_command_queue>(event->queue ? event->queue->handle() : nullptr);
      case CL_EVENT_CONTEXT: return reply.put<cl_context>(event->context->handle());
      case CL_EVENT_COMMAND_TYPE: return reply.put<cl_command_type>(event->type);
      case CL_EVENT_REFERENCE_COUNT: return reply.put<cl_uint>(event->reference_count());
      case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return reply.put<cl_int>(value != nullptr ? poll(event) : event->status);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  return entry([&] {
    const auto event = get<Event>(handle);
    require(event->profiled && poll(event) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_PROFILING_COMMAND_QUEUED:
      case CL_PROFILING_COMMAND_SUBMIT: return reply.put<cl_ulong>(event->queued.count());
      case CL_PROFILING_COMMAND_START: return reply.put<cl_ulong>(event->start.count());
      case CL_PROFILING_COMMAND_END:
      case CL_PROFILING_COMMAND_COMPLETE: return reply.put<cl_ulong>(event->end.count());
      default: fail(CL_INVALID_VALUE);
    }
  });
}

}  // extern "C"
}  // namespace warpsim::opencl
