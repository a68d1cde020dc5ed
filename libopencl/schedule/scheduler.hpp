// Decides when the timeline runs, and on which thread.
//
// API calls add requests to a list: take this command, this user event has ended, run until that event ends.
// The timeline serves them in order and moves only to meet a request. So simulated times depend on the order
// of the calls alone, and what a wait didn't need stays under way, to overlap with what is enqueued next.
//
// A thread that waits does the work itself. A helper thread, started when the first callback is set, calls
// the callbacks, and runs the timeline for them while the application is elsewhere.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "opencl/schedule/timeline.hpp"

namespace warpsim::opencl {

/// Called with the lock held. The functions that wait let it go meanwhile.
class Scheduler {
 public:
  Scheduler(const config::Settings& settings, Reporter& reporter, Observers& observers);

  /// Call before building a command's event. Now and then it runs older commands, to bound their memory.
  void make_room();
  void submit(const std::shared_ptr<Event>& event);
  void user_event_ended(const std::shared_ptr<Event>& event);

  /// Runs until the event ends, or until nothing can move without a user event.
  void pursue(const std::shared_ptr<Event>& event);
  /// Returns when the event has ended.
  void wait(const std::shared_ptr<Event>& event);
  /// Has the helper thread pursue the event.
  void watch(const std::shared_ptr<Event>& event);
  /// For an event that nobody may ever wait for: pursues it, and watches it if a user event holds it up.
  void see_through(const std::shared_ptr<Event>& event);
  /// Has the helper thread call a callback. It runs without the lock.
  void deliver(std::function<void()> callback);

  void after_fork();

 private:
  /// Returns whether it has been met. If not, it is asked again after each step of the timeline.
  using Request = std::function<bool()>;

  void serve_through(Request request, const Event* enough = nullptr);
  void serve_one();
  void drop_met_requests();
  void await_callbacks();
  void start_helper();
  void help();
  bool on_helper() const { return std::this_thread::get_id() == helper_; }

  Timeline timeline_;
  std::deque<Request> requests_;
  std::uint64_t served_ = 0, submitted_ = 0, user_events_ended_ = 0;
  bool serving_ = false;
  std::unique_ptr<std::condition_variable_any> changed_ = std::make_unique<std::condition_variable_any>();

  std::atomic<std::thread::id> helper_;
  std::atomic<bool> exiting_ = false;
  std::deque<std::shared_ptr<Event>> watched_;
  std::deque<std::function<void()>> callbacks_;  ///< The first may be running.
};

}  // namespace warpsim::opencl
