#include "runtime/effects.hpp"

#include <cstring>

namespace warpsim::runtime {

void Effects::need(const TaskPtr& task) {
  if (task->is_needed) return;
  for (std::vector<TaskPtr> left{task}; !left.empty();) {
    const TaskPtr next = std::move(left.back());
    left.pop_back();
    if (std::exchange(next->is_needed, true) || !next->command) continue;
    for (const Dependency& earlier : next->command->after) {
      if (!earlier.task->is_needed) left.push_back(earlier.task);
    }
    reach(next, Stage::flushed);
    consider(next);
  }
}

void Effects::consider(const TaskPtr& task) {
  if (!task->is_needed || !task->is_admitted || task->undone > 0 || task->stage == Stage::done) return;
  if (ready_.emplace(task->number, task).second && task->may_wait()) ++ready_waiters_;
}

void Effects::listen(const TaskPtr& task, Task::Listener listener) {
  if (task->stage < listener.stage) return task->listeners.push_back(std::move(listener));
  const bool announces = listener.stage == Stage::done && task->number != 0;
  if (announces) announced_ = std::max(announced_, task->done_order);
  courier_.deliver(std::move(listener.call), announces ? task : nullptr);
}

void Effects::reach(const TaskPtr& task, Stage stage) {
  if (task->stage >= stage) return;
  task->stage = stage;
  if (stage == Stage::done) task->done_order = ++done_;
  for (Task::Listener& listener : std::exchange(task->listeners, {})) listen(task, std::move(listener));
}

/// Gives bytes of their own to the buffers whose host memory is gone.
void Effects::spare_host_memory(const Command& command) {
  for (const Use& use : command.uses) {
    device::Allocation& allocation = *use.buffer->allocation;
    if (!allocation.is_borrowed() || host_memory.may_write(allocation.data(), allocation.size())) continue;
    auto storage = device::allocate_storage(allocation.size());
    if (host_memory.may_read(allocation.data(), allocation.size()))
      std::memmove(storage.get(), allocation.data(), allocation.size());
    allocation.move_to(std::move(storage));
  }
}

void Effects::prepare_launch(Task& task) {
  spare_host_memory(*task.command);
  observers_.launch_starts(*task.launch());
}

void Effects::finish_launch(Task& task, const device::Completion& completion) {
  KernelLaunch& launch = *task.launch();
  observers_.launch_ran(launch, completion);
  reporter_.launch_ran(completion);
  if (launch.approve && !launch.approve(completion)) task.outcome = Outcome::failed;
  if (!completion.fault) return;
  task.outcome = Outcome::failed;
  task.fault = *completion.fault;
}

void Effects::do_work(Task& task) {
  const auto& work = task.command->work;
  if (const KernelLaunch* launch = task.launch()) {
    if (task.fault.empty() || !launch->on_fault || courier_.is_stopped()) return;
    const Unlocked unlocked;
    return launch->on_fault(task.fault);
  }
  if (task.failed() || std::holds_alternative<Marker>(work) || std::holds_alternative<Migration>(work))
    return;
  if (std::holds_alternative<HostCall>(work) && courier_.is_stopped()) return;
  spare_host_memory(*task.command);
  const auto may_write = [memory = host_memory](const Box& box) {
    return box.buffer || memory.may_write(box.at(), box.span());
  };
  const auto* moved = std::get_if<Copy>(&work);
  if (moved != nullptr && !moved->from.buffer && !host_memory.may_read(moved->from.at(), moved->from.span()))
    throw std::runtime_error("the application freed its source and exited");
  const Unlocked unlocked;
  if (moved != nullptr) {
    if (may_write(moved->to)) copy(moved->from, moved->to);
  } else if (const auto* filled = std::get_if<Fill>(&work)) {
    if (may_write(filled->box)) fill(filled->box, filled->pattern);
  } else {
    std::get<HostCall>(work)();
  }
}

void Effects::perform(const TaskPtr& task) {
  try {
    do_work(*task);
  } catch (const std::exception& error) {
    task->outcome = report_failure("a transfer failed", error);
  }
  if (ready_.erase(task->number) != 0 && task->may_wait()) --ready_waiters_;
  reach(task, Stage::done);
  task->command->after.clear();
  task->command->kept.clear();
  settle(*task);
}

void Effects::settle(Task& task) {
  task.is_settled = true;
  for (const auto& [later, passes_failure] : task.dependents) {
    if (passes_failure && task.failed()) later->outcome = Outcome::dependency_failed;
    --later->undone;
    consider(later);
  }
}

Outcome Effects::report_failure(const std::string& what, const std::exception& error) {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  reporter_.warn(what + ": " + (lacks_memory ? "the host has too little memory" : error.what()));
  return lacks_memory ? Outcome::out_of_host_memory : Outcome::failed;
}

}  // namespace warpsim::runtime
