// One line on a terminal that shows how far a long launch has come.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace warpsim::stats {

/// Replaces the line that a terminal's cursor is on.
void redraw_line(int file, const std::string& text);

/// Writes nothing unless its file is a terminal. One thread at a time may use it.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  /// Writes to standard error unless given another file descriptor.
  /// If it `suggests_sampling`, it names that mode once a run has proved long.
  explicit ProgressLine(int file = 2, bool suggests_sampling = false);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Call as often as you like during a launch, with how many more are enqueued. The line appears a second
  /// after the first call, or at once if the launches before have taken long.
  void update(const std::string& kernel, double fraction_done, std::int64_t enqueued = 0,
              Clock::time_point now = Clock::now());

  /// Call when a launch ends, before anything else is printed.
  void clear();

 private:
  int file_;
  bool is_terminal_, suggests_sampling_;
  bool visible_ = false;
  std::optional<Clock::time_point> started_;
  Clock::time_point next_draw_, last_update_;
  double earlier_seconds_ = 0;  ///< Of the launches that have ended.
  unsigned earlier_launches_ = 0;
};

}  // namespace warpsim::stats
