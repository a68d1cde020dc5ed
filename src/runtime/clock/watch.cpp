// Notices a program that times the GPU by the host's clock. It changes no reading.
#include <sys/time.h>

#include "clock/control.hpp"
#include "clock/dial.hpp"

namespace warpsim::virtual_clock {
namespace {

/// The simulator's time within intervals that it mostly filled, less the simulated time.
std::atomic<std::int64_t>& misread() {
  static std::atomic<std::int64_t> time = 0;
  return time;
}

/// What one of the application's threads has done since it last read a clock.
struct Interval {
  std::int64_t start = 0;  ///< 0 until its first reading.
  std::int64_t simulating = 0, simulated = 0;
  std::int64_t stopped_at = 0;
  unsigned stops = 0;
};

Interval& own_interval() {
  [[gnu::tls_model("initial-exec")]] static thread_local Interval interval;
  return interval;
}

void note_reading() {
  Interval& interval = own_interval();
  if (interval.stops > 0) return;
  const std::int64_t now = read_host(CLOCK_MONOTONIC), excess = interval.simulating - interval.simulated;
  if (interval.start != 0 && interval.simulated > 0 && excess > (now - interval.start) / 2)
    misread() += excess;
  interval = {now};
}

/// At load, so that no signal handler is the first to read a clock.
[[gnu::constructor]] void find_clock() { read_host(CLOCK_MONOTONIC); }

}  // namespace
}  // namespace warpsim::virtual_clock

using namespace warpsim::virtual_clock;

#pragma GCC visibility push(default)
extern "C" {

void warpsim_clock_stop() {
  Interval& interval = own_interval();
  if (interval.stops++ == 0 && interval.start != 0) interval.stopped_at = read_host(CLOCK_MONOTONIC);
}

void warpsim_clock_resume() {
  Interval& interval = own_interval();
  if (--interval.stops == 0 && interval.start != 0)
    interval.simulating += read_host(CLOCK_MONOTONIC) - interval.stopped_at;
}

void warpsim_clock_advance(std::int64_t nanoseconds) { own_interval().simulated += nanoseconds; }

std::int64_t warpsim_clock_misread() { return misread(); }

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  note_reading();
  return read_host(clock, time);
}

int gettimeofday(timeval* time, void* zone) noexcept {
  static const auto read = original<int(timeval*, void*)>("gettimeofday");
  note_reading();
  return read(time, zone);
}

int timespec_get(timespec* time, int base) noexcept {
  static const auto read = original<int(timespec*, int)>("timespec_get");
  note_reading();
  return read(time, base);
}

clock_t clock() noexcept {
  static const auto read = original<clock_t()>("clock");
  note_reading();
  return read();
}

}  // extern "C"
#pragma GCC visibility pop
