// The list of requests, and the threads that serve it.
#include "opencl/schedule/scheduler.hpp"

#include <csignal>
#include <cstdlib>

#include "opencl/objects/event.hpp"

namespace warpsim::opencl {
namespace {

/// The application runs ahead of the devices by at most twice this many commands that could run.
constexpr std::size_t kBacklog = 1024;

/// Applications expect a wait to return after the event's callbacks have. But a callback may need a lock that
/// the waiting thread holds, so it waits for them no longer than this.
constexpr std::chrono::milliseconds kCallbackPatience{200};

}  // namespace

Scheduler::Scheduler(const config::Settings& settings, Reporter& reporter, Observers& observers)
    : timeline_(settings, reporter, observers, [this] { return !(exiting_ && on_helper()); }) {}

void Scheduler::make_room() {
  if (++submitted_ % kBacklog == 0) serve_through([this] { return timeline_.backlog() <= kBacklog; });
}

void Scheduler::submit(const std::shared_ptr<Event>& event) {
  requests_.emplace_back([this, event] {
    timeline_.admit(event);
    return true;
  });
}

void Scheduler::user_event_ended(const std::shared_ptr<Event>& event) {
  requests_.emplace_back([this, event] {
    timeline_.settle(*event);
    return true;
  });
  ++user_events_ended_;
  // Whatever was given up for want of this event is taken up again: here, and by each waiting thread.
  std::erase_if(watched_, [](const auto& watched) { return watched->ended(); });
  if (!watched_.empty()) {
    requests_.emplace_back([left = watched_]() mutable {
      while (!left.empty() && left.front()->ended()) left.pop_front();
      return left.empty();
    });
    start_helper();
  }
  if (!serving_) drop_met_requests();
  changed_->notify_all();
}

void Scheduler::pursue(const std::shared_ptr<Event>& event) {
  if (event->ended() || !event->queue) return;
  serve_through([weak = std::weak_ptr(event)] { return weak.expired() || weak.lock()->ended(); },
                event.get());
}

void Scheduler::wait(const std::shared_ptr<Event>& event) {
  while (!event->ended()) {
    const auto seen = user_events_ended_;
    pursue(event);
    changed_->wait(runtime().mutex, [&] { return event->ended() || user_events_ended_ != seen; });
  }
  await_callbacks();
}

void Scheduler::watch(const std::shared_ptr<Event>& event) {
  start_helper();
  if (!event->queue) return;
  watched_.push_back(event);
  requests_.emplace_back([event] { return event->ended(); });
  changed_->notify_all();
}

void Scheduler::see_through(const std::shared_ptr<Event>& event) {
  if (exiting_) return;
  pursue(event);
  if (!event->ended()) watch(event);
}

void Scheduler::deliver(std::function<void()> callback) {
  callbacks_.push_back(std::move(callback));
  start_helper();
  changed_->notify_all();
}

/// Adds a request, and returns when it has been served or `enough` has ended.
void Scheduler::serve_through(Request request, const Event* enough) {
  requests_.push_back(std::move(request));
  const auto ticket = served_ + requests_.size();
  while (served_ < ticket && !(enough != nullptr && enough->ended())) {
    if (serving_) {
      changed_->wait(runtime().mutex);
    } else {
      serve_one();
    }
  }
}

void Scheduler::serve_one() {
  struct Turn {
    Scheduler& scheduler;
    ~Turn() {
      scheduler.serving_ = false;
      scheduler.changed_->notify_all();
    }
  } const turn{*this};
  const virtual_clock::Stopped stopped;
  serving_ = true;
  if (requests_.front()() || !timeline_.step()) {
    requests_.pop_front();
    ++served_;
  }
  drop_met_requests();
}

/// They take no time, and would otherwise keep their events alive until the application next waits.
void Scheduler::drop_met_requests() {
  for (; !requests_.empty() && requests_.front()(); ++served_) requests_.pop_front();
  while (!watched_.empty() && watched_.front()->ended()) watched_.pop_front();
}

void Scheduler::await_callbacks() {
  if (callbacks_.empty() || on_helper() || exiting_) return;
  const virtual_clock::Stopped stopped;
  changed_->wait_for(runtime().mutex, kCallbackPatience, [this] { return callbacks_.empty(); });
}

void Scheduler::start_helper() {
  if (helper_ != std::thread::id()) return;
  // The application's signals are for its own threads.
  sigset_t all, saved;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &saved);
  const std::unique_ptr<sigset_t, void (*)(sigset_t*)> restore(
      &saved, [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); });
  std::thread thread([this] { help(); });
  helper_ = thread.get_id();
  thread.detach();
  // From then on the application's memory and callbacks may be gone.
  on_exit([](int, void* self) { static_cast<Scheduler*>(self)->exiting_ = true; }, this);
}

void Scheduler::help() {
  const std::lock_guard lock(runtime().mutex);
  while (!exiting_) {
    try {
      if (!callbacks_.empty()) {
        const auto callback = std::exchange(callbacks_.front(), [] {});
        {
          const Unlocked unlocked;
          callback();
        }
        callbacks_.pop_front();
        changed_->notify_all();
      } else if (!runtime().farewells.empty()) {
        runtime().say_farewells();
      } else if (!watched_.empty() && !requests_.empty() && !serving_) {
        serve_one();
      } else {
        changed_->wait(runtime().mutex);
      }
    } catch (const std::exception& error) {
      print_message(std::string("callbacks have stopped: ") + error.what());
      return;
    }
  }
}

void Scheduler::after_fork() {
  // Its waiters are threads of the parent, so it can be neither used nor destroyed.
  [[maybe_unused]] const auto* abandoned = changed_.release();
  changed_ = std::make_unique<std::condition_variable_any>();
  if (!on_helper()) {
    helper_ = std::thread::id();
    callbacks_.clear();
  }
  serving_ = false;
  timeline_.after_fork();
}

}  // namespace warpsim::opencl
