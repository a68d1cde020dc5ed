// Host threads that share out numbered tasks.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpsim {

/// The caller is one of the threads, and never waits for another that hasn't begun. So a slow wake-up costs
/// nothing, and a forked child, which has lost the others, still gets its work done.
class Crew {
 public:
  /// The other threads start at the first `run` that can use them.
  explicit Crew(unsigned threads) : shares_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  unsigned size() const { return shares_.size(); }

  /// Within a task: a number below `size()` that no other thread has. For choosing what a thread works in.
  unsigned member() const { return std::min(member_, size() - 1); }

  using Task = std::function<void(std::size_t number)>;
  /// Runs tasks 0 to count - 1, and rethrows an exception of theirs. A thread takes the same tasks each time,
  /// which keeps their data in its cache, and then helps with the rest.
  void run(std::size_t count, const Task& task);
  /// Likewise, but on this thread alone unless the work is worth sharing.
  template <typename Work>
  void run_if(bool worth_sharing, std::size_t count, Work work) {
    if (worth_sharing && size() > 1) return run(count, work);
    for (std::size_t number = 0; number < count; ++number) work(number);
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::size_t> next{0};
    std::size_t end = 0;
  };

  void start_threads();
  void serve(unsigned member);
  void work(unsigned member);

  static constinit thread_local unsigned member_;
  std::vector<Share> shares_;
  std::vector<std::thread> threads_;
  int process_ = 0;
  const Task* task_ = nullptr;
  std::atomic<unsigned> round_{0};  ///< Odd while tasks may be taken.
  std::atomic<unsigned> working_{0};
  std::atomic<bool> stopping_{false};
  std::mutex error_mutex_;
  std::exception_ptr error_;
};

}  // namespace warpsim
