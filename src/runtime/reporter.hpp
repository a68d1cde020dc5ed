// All that the library tells the user: a kernel's output, warnings, progress and statistics.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <unordered_set>

#include "device/launch.hpp"
#include "stats/recorder.hpp"

namespace warpsim::runtime {

/// Writes a line with our name to standard error.
void print_message(const std::string& message);

class Reporter {
 public:
  /// Throws config::Error if the statistics file can't be opened.
  explicit Reporter(const config::Settings& settings) : settings_(settings), recorder_(settings) {}

  /// Prints a message, unless it has been printed before or there have been too many.
  void warn(const std::string& message);

  void launch_enqueued() { ++outstanding_; }
  /// For a launch that won't run because a task that it waited for failed.
  void launch_cancelled() { --outstanding_; }
  /// Only the thread that is simulating calls this, and it doesn't hold the lock.
  void show_progress(const std::string& kernel, double fraction) {
    progress_.update(kernel, fraction, std::max<std::int64_t>(outstanding_ - 1, 0));
  }
  /// Passes on its output, warnings and fault.
  void launch_ran(const device::Completion& completion);
  void launch_ended(stats::LaunchStats stats, unsigned device);

  void print_summary();
  /// A child process reports its own launches only.
  void after_fork();

 private:
  void mention_clock();

  const config::Settings& settings_;
  std::optional<stats::Recorder> recorder_;
  stats::ProgressLine progress_{2, settings_.mode == config::Mode::performance};
  std::unordered_set<std::string> warned_;
  std::atomic<std::int64_t> outstanding_ = 0;
};

}  // namespace warpsim::runtime
