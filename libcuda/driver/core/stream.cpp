#include "cuda/core/stream.hpp"

#include "cuda/core/graph.hpp"

namespace warpsim::cuda {
namespace {

void note_outcome(const runtime::Task& task, Result& health) {
  if (task.failed() && health == Result::success) health = Result::launch_failed;
}

/// Streams that nothing can use again would slow every command of the legacy stream.
void forget_idle_streams(Context& context) {
  std::vector<std::shared_ptr<Stream>> idle;
  std::erase_if(context.streams, [&](const std::shared_ptr<Stream>& stream) {
    const bool is_unused = stream->is_destroyed || (stream->thread != 0 && stream.use_count() == 1);
    if (!is_unused || stream->capture || (stream->last && !scheduler().is_over(*stream->last))) return false;
    idle.push_back(stream);
    return true;
  });
  for (const auto& stream : idle) stream->close();
}

}  // namespace

void Capture::spoil(Result code) {
  status = invalidated;
  fail(code);
}

void Capture::end(bool is_good) {
  if (!is_good && !has_given_graph) retire(*graph);
  status = none;
  graph.reset();
  for (const auto& member : std::exchange(streams, {})) {
    if (const auto stream = member.lock()) stream->capture.reset();
  }
}

Stream::Stream(Context& home)
    : context(home.shared_from_this()),
      line(std::make_shared<runtime::Stream>(device_at(home.ordinal).index)) {}

std::vector<runtime::Dependency> Stream::predecessors() const {
  std::vector<runtime::Dependency> tasks;
  if (last) tasks.push_back({last, true});
  if (!is_legacy()) {
    const auto& legacy = context->legacy_stream;
    if (blocks() && legacy && legacy->last) tasks.push_back({legacy->last, true});
    return tasks;
  }
  for (const auto& other : context->streams) {
    if (other.get() == this || !other->blocks()) continue;
    if (other->capture) other->capture->spoil(Result::stream_capture_implicit);
    if (other->last) tasks.push_back({other->last, true});
  }
  return tasks;
}

std::vector<runtime::Dependency> Stream::awaited() const {
  std::vector<runtime::Dependency> tasks = predecessors();
  if (!is_legacy()) tasks.resize(last ? 1 : 0);
  return tasks;
}

void Stream::enqueue(Work work, const runtime::TaskPtr& also) {
  if (capture) {
    require(capture->status == Capture::active, Result::stream_capture_invalidated);
    if (auto* launch = std::get_if<KernelWork>(&work); launch != nullptr && priority != 0)
      launch->attributes.try_emplace(LaunchAttribute::priority, LaunchAttribute::Value{.number = priority});
    frontier = {capture->graph->add(std::move(work), frontier)->handle};
    return;
  }
  const auto& costs = gpu().cuda;
  Slot slot{*context, line, predecessors(), rounded(costs.queue_latency), rounded(costs.stream_gap),
            priority};
  if (also) slot.after.push_back({also});
  if (work.index() <= static_cast<Size>(NodeType::graph)) scheduler().spend(rounded(costs.call_time));
  const runtime::TaskPtr task = submit(work, slot);
  // Another thread may have got in first.
  if (!last || last->number < task->number) last = task;
}

void Stream::record(const std::shared_ptr<Event>& event) {
  if (!capture) return enqueue(RecordWork{event});
  event->capture = capture;
  event->frontier = frontier;
}

void Stream::wait() {
  if (last) wait_for(runtime::TaskPtr(last), *Health(context->health));
}

void Stream::synchronize() {
  require_no_capture();
  const Health health = context->health;
  for (const runtime::Dependency& earlier : awaited()) wait_for(earlier.task, *health);
  context->check();
}

void Stream::require_no_capture() const {
  if (capture) capture->spoil(Result::stream_capture_unsupported);
}

void Stream::join(const std::shared_ptr<Capture>& joined) {
  capture = joined;
  frontier.clear();
  joined->streams.push_back(weak_from_this());
}

void Stream::depend_on(const std::vector<Handle>& nodes) {
  for (Handle node : nodes) {
    if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
  }
}

void Stream::close() {
  if (capture) std::shared_ptr(capture)->end();
  scheduler().close(*line);
}

std::shared_ptr<Stream> make_stream(Context& context) {
  forget_idle_streams(context);
  auto stream = std::make_shared<Stream>(context);
  context.streams.push_back(stream);
  scheduler().open(*stream->line);
  return stream;
}

std::shared_ptr<Stream> stream_for(Handle handle) {
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  if (number > kPerThreadStream) {
    auto stream = get<Stream>(handle);
    stream->context->check();
    return stream;
  }
  const auto context = healthy_context();
  if (number == kLegacyStream || (number == 0 && !this_thread().has_own_default)) {
    if (!context->legacy_stream) context->legacy_stream = make_stream(*context);
    return context->legacy_stream;
  }
  for (const auto& stream : context->streams) {
    if (stream->thread == this_thread().serial) return stream;
  }
  auto stream = make_stream(*context);
  stream->thread = this_thread().serial;
  return stream;
}

void wait_for(const runtime::TaskPtr& task, Result& health) {
  scheduler().wait(task);
  note_outcome(*task, health);
}

bool is_over(const runtime::TaskPtr& task, Result& health) {
  if (scheduler().poll(task, true) != runtime::Stage::done) return false;
  note_outcome(*task, health);
  return true;
}

}  // namespace warpsim::cuda
