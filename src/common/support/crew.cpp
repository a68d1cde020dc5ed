#include "support/crew.hpp"

#include <unistd.h>

#include <system_error>
#include <utility>

namespace warpsim {

constinit thread_local unsigned Crew::member_ = 0;

Crew::~Crew() {
  stopping_ = true;
  round_ += 2;
  round_.notify_all();
  for (std::thread& thread : threads_) {
    if (getpid() == process_) {
      thread.join();
    } else {
      thread.detach();
    }
  }
}

void Crew::start_threads() {
  process_ = getpid();
  try {
    for (unsigned member = 1; member < size(); ++member)
      threads_.emplace_back([this, member] { serve(member); });
  } catch (const std::system_error&) {
    return;  // Fewer threads do the same work.
  }
}

void Crew::run(std::size_t count, const Task& task) {
  if (size() == 1 || count < 2) {
    for (std::size_t number = 0; number < count; ++number) task(number);
    return;
  }
  if (process_ == 0) start_threads();
  task_ = &task;
  for (unsigned member = 0; member < size(); ++member) {
    shares_[member].next.store(count * member / size(), std::memory_order_relaxed);
    shares_[member].end = count * (member + 1) / size();
  }
  ++round_;
  round_.notify_all();
  work(0);
  ++round_;
  while (working_ != 0) std::this_thread::yield();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void Crew::serve(unsigned member) {
  // Rounds come microseconds apart during a launch, which is sooner than a sleeping thread wakes.
  constexpr int kPolls = 400;
  for (unsigned seen = 0; !stopping_;) {
    for (int poll = 0; poll < kPolls && round_ == seen; ++poll) std::this_thread::yield();
    round_.wait(seen);
    ++working_;
    seen = round_;
    if (seen % 2 == 1) work(member);
    --working_;
  }
}

void Crew::work(unsigned member) {
  const unsigned outer = std::exchange(member_, member);  // A task may have a crew of its own.
  for (unsigned step = 0; step < size(); ++step) {
    Share& share = shares_[(member + step) % size()];
    for (std::size_t number = share.next++; number < share.end; number = share.next++) {
      try {
        (*task_)(number);
      } catch (...) {
        const std::lock_guard lock(error_mutex_);
        error_ = std::current_exception();
      }
    }
  }
  member_ = outer;
}

}  // namespace warpsim
