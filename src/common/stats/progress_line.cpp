// One line on a terminal that shows how far a long launch has come.
#include "stats/progress_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "support/descriptors.hpp"

namespace warpsim::stats {

namespace {

/// A run of so many seconds is worth sampling.
constexpr double kLongRun = 20;

std::string roughly(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.0f} h", seconds / 3600);
}

}  // namespace

ProgressLine::ProgressLine(int file, bool suggests_sampling)
    : file_(file), is_terminal_(isatty(file) == 1), suggests_sampling_(suggests_sampling) {}

void ProgressLine::update(const std::string& kernel, double fraction_done, std::int64_t enqueued,
                          Clock::time_point now) {
  using namespace std::chrono_literals;
  if (!is_terminal_) return;
  last_update_ = now;
  if (!started_) {
    started_ = now;
    next_draw_ = earlier_seconds_ < kLongRun ? now + 1s : now;
  }
  if (now < next_draw_) return;
  next_draw_ = now + 200ms;

  const double fraction = std::clamp(fraction_done, 0.0, 1.0);
  const double elapsed = std::chrono::duration<double>(now - *started_).count();
  const bool can_tell = fraction >= 0.02 || (fraction > 0 && elapsed >= kLongRun);
  const double length = can_tell ? elapsed / fraction : elapsed;
  const double usual = (earlier_seconds_ + length) / (earlier_launches_ + 1);
  const double left = length - elapsed + usual * static_cast<double>(enqueued);
  const bool is_long = suggests_sampling_ && earlier_seconds_ + elapsed + left >= kLongRun;
  std::string text = is_long ? "warpsim (try --mode sampled): " : "warpsim: ";
  text += fmt::format("{:3.0f}% of {}, {}", fraction * 100, kernel.substr(0, is_long ? 14 : 36),
                      roughly(earlier_seconds_ + elapsed));
  if (can_tell) text += fmt::format(", about {} left", roughly(left));
  redraw_line(file_, text);
  visible_ = true;
}

void ProgressLine::clear() {
  if (visible_) redraw_line(file_, "");
  visible_ = false;
  if (!started_) return;
  earlier_seconds_ += std::chrono::duration<double>(last_update_ - *started_).count();
  ++earlier_launches_;
  started_.reset();
}

void redraw_line(int file, const std::string& text) {
  if (file == STDERR_FILENO && !is_standard_stream(file)) return;
  // A line that wraps can't be erased.
  winsize size{};
  const unsigned columns = ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  const std::string line = fmt::format("\r{}\033[K", text.substr(0, columns - 1));
  [[maybe_unused]] const auto written = write(file, line.data(), line.size());
}

}  // namespace warpsim::stats
