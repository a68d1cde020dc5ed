// Turns work into the runtime's tasks.
#include "cuda/core/work.hpp"

#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

using runtime::TaskPtr;

struct Submitter {
  const Slot& slot;

  TaskPtr put(runtime::Command command, bool waits_its_turn = true) const {
    command.after.insert(command.after.end(), slot.after.begin(), slot.after.end());
    command.latency = slot.latency;
    command.gap = waits_its_turn ? slot.gap : Nanoseconds();
    TaskPtr task = scheduler().submit(slot.stream, std::move(command));
    scheduler().flush(*slot.stream);
    return task;
  }

  TaskPtr join(std::vector<runtime::Dependency> tasks = {}) const {
    return put({.after = std::move(tasks)}, false);
  }

  TaskPtr operator()(const KernelWork& work) const { return put(work.command(slot.context, slot.priority)); }
  TaskPtr operator()(const CopyWork& work) const { return put(work.command()); }
  TaskPtr operator()(const FillWork& work) const { return put(work.command()); }
  TaskPtr operator()(const EmptyWork&) const { return join(); }

  /// It runs on the runtime's own thread, so it may block until the application does something.
  TaskPtr operator()(const HostWork& work) const {
    const TaskPtr reached = put({}), gate = runtime::Scheduler::make_gate();
    const TaskPtr returned = join({{reached, true}, {gate}});
    scheduler().listen(reached, runtime::Stage::done, [work, gate, health = slot.context.health] {
      Result status{};
      entry([&] { status = *health; });
      if (work.callback != nullptr) work.callback(work.stream, status, work.call.data);
      if (work.callback == nullptr && status == Result::success) work.call.function(work.call.data);
      entry([&] { scheduler().open_gate(gate, runtime::Outcome::success); });
    });
    return returned;
  }

  TaskPtr operator()(const WaitWork& work) const {
    const Event& event = *work.event;
    return event.task ? join({{event.task, event.health == slot.context.health}}) : join();
  }

  TaskPtr operator()(const RecordWork& work) const {
    Event& event = *work.event;
    const TaskPtr task = put({}, event.is_timed());
    event.capture.reset();
    event.health = slot.context.health;
    return event.task = task;
  }

  TaskPtr operator()(const AllocateWork& work) const {
    if (!std::exchange(work.block->is_live, true)) work.block->pool->take(work.block->size());
    return join();
  }

  TaskPtr operator()(const FreeWork& work) const {
    free_block(*work.block);
    return join();
  }

  TaskPtr operator()(const GraphWork& work) const {
    Context& context = slot.context;
    if (!context.graph_stream) {
      context.graph_stream = std::make_shared<runtime::Stream>(device_at(context.ordinal).index);
      context.graph_stream->in_order = false;
    }
    const std::vector<std::shared_ptr<Node>> nodes = work.graph->in_order();
    const TaskPtr begin = put({});
    std::map<Handle, TaskPtr> tasks;
    std::vector<runtime::Dependency> ends{{begin, true}};
    for (const auto& node : nodes) {
      Slot inner{context, context.graph_stream, {}, {}, rounded(gpu().cuda.graph_gap), slot.priority};
      for (Handle earlier : node->dependencies) inner.after.push_back({tasks.at(earlier), true});
      if (inner.after.empty()) inner.after.push_back({begin, true});
      const std::shared_ptr<const Work> own =
          node->is_enabled ? node->work : std::make_shared<Work>(EmptyWork());
      ends.push_back({tasks[node->handle] = submit(*own, inner), true});
    }
    return join(std::move(ends));
  }
};

}  // namespace

TaskPtr submit(const Work& work, const Slot& slot) { return std::visit(Submitter{slot}, work); }

}  // namespace warpsim::cuda
