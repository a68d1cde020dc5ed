// Entry points for streams and events.
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

/// An event can't be asked about while it stands for nodes of a graph.
std::shared_ptr<Event> real_event(Handle handle) {
  auto event = get<Event>(handle);
  if (event->capture && event->capture->status != Capture::none)
    event->capture->spoil(Result::captured_event);
  require(!event->capture);
  return event;
}

void check_health(const Event& event) { require(*event.health == Result::success, *event.health); }

void wait_in_capture(Stream& stream, const Event& event) {
  const auto capture = event.capture;
  require(capture->status != Capture::none);
  if (stream.is_legacy()) capture->spoil(Result::stream_capture_implicit);
  if (!stream.capture) stream.join(capture);
  if (stream.capture != capture) stream.capture->spoil(Result::stream_capture_merge);
  stream.depend_on(event.frontier);
}

}  // namespace

extern "C" {

Result cuStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return answer(stream, [&] {
    const auto context = healthy_context();
    require(flags <= Stream::non_blocking);
    const auto made = make_stream(*context);
    made->flags = flags;
    made->priority = std::clamp(priority, kMostUrgent, 0);
    return publish(made, context.get());
  });
}

Result cuStreamCreate(Handle* stream, unsigned flags) { return cuStreamCreateWithPriority(stream, flags, 0); }

Result cuStreamDestroy_v2(Handle handle) {
  return entry([&] {
    const auto stream = get<Stream>(handle);
    if (stream->capture && stream->capture->origin == stream.get()) std::shared_ptr(stream->capture)->end();
    stream->is_destroyed = true;
    retire(*stream);
  });
}

Result cuStreamGetFlags(Handle stream, unsigned* flags) {
  return answer(flags, [&] { return stream_for(stream)->flags; });
}

Result cuStreamGetPriority(Handle stream, int* priority) {
  return answer(priority, [&] { return stream_for(stream)->priority; });
}

Result cuStreamGetId(Handle stream, Uint64* id) {
  return answer(id, [&] { return stream_for(stream)->id; });
}

Result cuStreamGetDevice(Handle stream, int* device) {
  return answer(device, [&] { return stream_for(stream)->context->ordinal; });
}

Result cuStreamGetCtx(Handle stream, Handle* context) {
  return answer(context, [&] { return stream_for(stream)->context->handle; });
}

Result cuStreamGetCtx_v2(Handle stream, Handle* context, Handle* green_context) {
  store(green_context, nullptr);
  return cuStreamGetCtx(stream, context);
}

Result cuStreamGetAttribute(Handle handle, int id, LaunchAttribute::Value* value) {
  return answer(value, [&] {
    const auto stream = stream_for(handle);
    return id == LaunchAttribute::priority ? LaunchAttribute::Value{.number = stream->priority}
                                           : stream->attributes[id];
  });
}

Result cuStreamSetAttribute(Handle handle, int id, const LaunchAttribute::Value* value) {
  return entry([&] {
    const auto stream = stream_for(handle);
    stream->attributes[id] = given(value);
    if (id == LaunchAttribute::priority) stream->priority = std::clamp(value->number, kMostUrgent, 0);
  });
}

Result cuStreamCopyAttributes(Handle to, Handle from) {
  return entry([&] { stream_for(to)->attributes = stream_for(from)->attributes; });
}

Result cuStreamSynchronize(Handle stream) {
  return entry([&] { stream_for(stream)->synchronize(); });
}

Result cuStreamQuery(Handle handle) {
  return entry([&] {
    const auto stream = stream_for(handle);
    stream->require_no_capture();
    const Health health = stream->context->health;
    for (const runtime::Dependency& earlier : stream->awaited())
      require(is_over(earlier.task, *health), Result::not_ready);
    stream->context->check();
  });
}

Result cuStreamWaitEvent(Handle handle, Handle event_handle, unsigned is_external) {
  return entry([&] {
    const auto stream = stream_for(handle);
    const auto event = get<Event>(event_handle);
    require(is_external <= 1);
    if (event->capture && is_external == 0) return wait_in_capture(*stream, *event);
    if (is_external == 0 && !event->task) return;
    if (stream->capture && is_external == 0) stream->capture->spoil(Result::stream_capture_isolation);
    stream->enqueue(WaitWork{event});
  });
}

Result cuLaunchHostFunc(Handle stream, HostFunction function, void* data) {
  return entry([&] {
    require(function != nullptr);
    stream_for(stream)->enqueue(HostWork{{function, data}});
  });
}

Result cuStreamAddCallback(Handle handle, StreamCallback callback, void* data, unsigned flags) {
  return entry([&] {
    const auto stream = stream_for(handle);
    require(callback != nullptr && flags == 0);
    stream->require_no_capture();
    stream->enqueue(HostWork{{nullptr, data}, callback, handle});
  });
}

Result cuEventCreate(Handle* event, unsigned flags) {
  return answer(event, [&] {
    const auto context = healthy_context();
    require(flags < 2 * Event::interprocess &&
            (flags < Event::interprocess || (flags & Event::untimed) != 0));
    const auto made = std::make_shared<Event>();
    made->flags = flags;
    made->health = context->health;
    return publish(made, context.get());
  });
}

Result cuEventDestroy_v2(Handle event) {
  return entry([&] { retire(*get<Event>(event)); });
}

Result cuEventRecordWithFlags(Handle event_handle, Handle handle, unsigned is_external) {
  return entry([&] {
    const auto stream = stream_for(handle);
    const auto event = get<Event>(event_handle);
    require(is_external <= 1);
    require(event->owner == stream->context.get(), Result::invalid_handle);
    is_external != 0 ? stream->enqueue(RecordWork{event}) : stream->record(event);
  });
}

Result cuEventRecord(Handle event, Handle stream) { return cuEventRecordWithFlags(event, stream, 0); }

Result cuEventQuery(Handle handle) {
  return entry([&] {
    const auto event = real_event(handle);
    if (event->task)
      require(is_over(runtime::TaskPtr(event->task), *Health(event->health)), Result::not_ready);
    check_health(*event);
  });
}

Result cuEventSynchronize(Handle handle) {
  return entry([&] {
    const auto event = real_event(handle);
    if (event->task) wait_for(runtime::TaskPtr(event->task), *Health(event->health));
    check_health(*event);
  });
}

/// A program that has not waited may count on the host's own work to have taken long enough. That takes no
/// simulated time, so the events are seen through if they can be.
Result cuEventElapsedTime_v2(float* milliseconds, Handle first, Handle second) {
  return answer(milliseconds, [&] {
    const auto from = real_event(first), to = real_event(second);
    const runtime::TaskPtr start = from->task, end = to->task;
    require(start && end && from->is_timed() && to->is_timed() && from->owner == to->owner,
            Result::invalid_handle);
    const auto have_ended = [&] { return start->has_ended && end->has_ended; };
    scheduler().run_until(have_ended, false);
    require(have_ended(), Result::not_ready);
    check_health(*to);
    device::note_time_asked(library().below->settings);
    return std::chrono::duration<float, std::milli>(end->end - start->end).count();
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
