#include "runtime/devices.hpp"

#include <algorithm>
#include <cfenv>

namespace warpsim::runtime {
namespace {

using namespace std::chrono_literals;

/// Busy devices take turns of this length. So a launch that waits for another device starts at most this
/// late.
constexpr Nanoseconds kDeviceTurn = 1us;
/// A device that is busy alone stops this often, which changes none of its times.
constexpr Nanoseconds kDeviceSlice = 4us;
/// How long launches run before they are first suspected of being stuck.
constexpr Nanoseconds kSuspectWaiter = 32us, kSuspectOther = 512us;
/// Twice the most that a device can run at once. A longer line would only slow its model.
constexpr std::size_t kLaunchesPerDevice = 256;

/// The simulator borrows the application's thread, whose rounding mode, traps and
/// flushing may be anything.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace

Devices::Devices(const config::Settings& settings, Reporter& reporter, Effects& effects, Sink sink)
    : settings_(settings),
      reporter_(reporter),
      effects_(effects),
      sink_(std::move(sink)),
      slots_(settings.devices) {}

device::Device& Devices::model_of(Slot& slot) {
  if (slot.model) return *slot.model;
  slot.model = std::make_unique<device::Device>(settings_, [this](const std::string& kernel, double done) {
    reporter_.show_progress(kernel, done);
    if (std::exchange(furthest_[kernel], done) != done) ++milestones_;
    return true;
  });
  return *slot.model;
}

void Devices::start(const TaskPtr& task) {
  Slot& slot = slots_[task->device];
  // The timing model can't go back. But once it is idle it has no time of its own.
  const bool may_be_late = settings_.mode != config::Mode::functional && !slot.running.empty();
  task->start = task->end = may_be_late ? std::max(task->ready, slot.reached) : task->ready;
  slot.reached = slot.running.empty() ? task->start : std::max(slot.reached, task->start);
  ++under_way_;
  waiters_ += task->may_wait() ? 1 : 0;
  quiet_since_.reset();
  task->is_on_device = true;
  if (task->launch() != nullptr && slot.launches >= kLaunchesPerDevice) return slot.held.push_back(task);
  hand_over(slot, task);
}

void Devices::hand_over(Slot& slot, const TaskPtr& task) {
  const DefaultFloatingPoint environment;
  try {
    const KernelLaunch* launch = task->launch();
    if (launch == nullptr) {
      slot.running.emplace(model_of(slot).start(task->command->transfer().value(), task->start), task);
      return;
    }
    if (!launch->launch.preview) effects_.prepare_launch(*task);
    slot.running.emplace(model_of(slot).start(launch->launch, task->start), task);
    ++slot.launches;
  } catch (const std::exception& error) {
    task->outcome = effects_.report_failure("a command could not start", error);
    leave(task, nullptr);
  }
}

void Devices::run_ahead(Task& task) {
  const DefaultFloatingPoint environment;
  device::Launch& launch = task.launch()->launch;
  try {
    device::Device& model = model_of(slots_[task.device]);
    effects_.prepare_launch(task);
    std::shared_ptr<const device::Preview> preview;
    {
      const Unlocked unlocked;
      preview = model.run_ahead(launch);
    }
    launch.preview = preview;
    launch.watcher = nullptr;
    effects_.finish_launch(task, preview->completion);
  } catch (const std::exception& error) {
    task.outcome = effects_.report_failure("a command could not start", error);
  }
}

Nanoseconds Devices::slowest() const {
  Nanoseconds time = Nanoseconds::max();
  for (const Slot& slot : slots_) {
    if (!slot.running.empty()) time = std::min(time, slot.reached);
  }
  return time;
}

Nanoseconds Devices::advance(Nanoseconds limit) {
  unsigned busy = 0;
  Nanoseconds next = Nanoseconds::max();
  for (const Slot& slot : slots_) {
    if (slot.running.empty()) continue;
    ++busy;
    next = std::min(next, slot.model->next_event());
  }
  if (busy == 0) return limit;
  const Nanoseconds turn_end = slowest() + (busy > 1 ? kDeviceTurn : kDeviceSlice);
  limit = std::min(limit, next == Nanoseconds::max() ? turn_end : std::max(turn_end, next));
  for (Slot& slot : slots_) {
    if (!slot.running.empty() && slot.reached <= limit) limit = std::min(limit, simulate(slot, limit));
  }
  return limit;
}

Nanoseconds Devices::simulate(Slot& slot, Nanoseconds limit) {
  std::optional<device::Completion> completion;
  try {
    const DefaultFloatingPoint environment;
    const Unlocked unlocked;
    completion = slot.model->advance(limit);
  } catch (const std::exception& error) {
    const Outcome outcome = effects_.report_failure("the simulation failed", error);
    slot.model.reset();
    for (const TaskPtr& task : empty(slot)) {
      task->outcome = outcome;
      task->end = std::max(task->start, slot.reached);
      leave(task, nullptr);
    }
    return slot.reached;
  }
  if (!completion) return slot.reached = limit;

  const TaskPtr task = std::move(slot.running.extract(completion->id).mapped());
  task->start = completion->start;
  task->end = completion->end;
  slot.reached = std::max(slot.reached, task->end);
  slot.launches -= task->launch() != nullptr ? 1 : 0;
  leave(task, &*completion);
  for (; !slot.held.empty() && slot.launches < kLaunchesPerDevice; slot.held.pop_front())
    hand_over(slot, slot.held.front());
  return task->end;
}

void Devices::leave(const TaskPtr& task, device::Completion* completion) {
  --under_way_;
  waiters_ -= task->may_wait() ? 1 : 0;
  quiet_since_.reset();
  sink_(task, completion);
}

bool Devices::is_stuck() {
  if (!quiet_since_) {
    quiet_since_ = slowest();
    quiet_checked_ = {};
    was_stuck_ = false;
  }
  const Nanoseconds quiet = slowest() - *quiet_since_;
  if (!was_stuck_ && quiet < std::max(2 * quiet_checked_, has_waiter() ? kSuspectWaiter : kSuspectOther))
    return false;
  quiet_checked_ = quiet;
  return was_stuck_ = std::ranges::all_of(
             slots_, [](const Slot& slot) { return slot.running.empty() || slot.model->is_stuck(); });
}

void Devices::declare_deadlock() {
  simulate(*std::ranges::find_if(slots_, [](const Slot& slot) { return !slot.running.empty(); }),
           Nanoseconds::max());
}

std::vector<TaskPtr> Devices::empty(Slot& slot) {
  std::vector<TaskPtr> tasks;
  for (const auto& [id, task] : std::exchange(slot.running, {})) tasks.push_back(task);
  for (const TaskPtr& task : std::exchange(slot.held, {})) tasks.push_back(task);
  slot.launches = 0;
  return tasks;
}

std::vector<TaskPtr> Devices::after_fork() {
  std::vector<TaskPtr> again;
  for (Slot& slot : slots_) {
    // Destroying the model would wait for its threads.
    [[maybe_unused]] const auto* abandoned = slot.model.release();
    for (const TaskPtr& task : empty(slot)) {
      if (task->launch() != nullptr && !task->launch()->launch.preview) task->outcome = Outcome::failed;
      again.push_back(task);
    }
  }
  under_way_ = waiters_ = 0;
  return again;
}

}  // namespace warpsim::runtime
