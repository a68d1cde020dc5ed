// Notices a program that times the GPU by the host's clock. It changes no reading.
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>

#include <utility>

#include "clock/control.hpp"
#include "clock/dial.hpp"

namespace warpsim::virtual_clock {
namespace {

/// A reading at most this long before a wait for a lock was made for that wait's deadline. Python makes one
/// for every lock that it takes.
constexpr std::int64_t kJustBefore = 20'000;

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

/// What the thread's last reading ended, until it is known to have been no deadline's.
struct Ended {
  Interval interval;
  std::int64_t misread = 0;
  bool may_go_on = false;
};

Ended& own_ended() {
  [[gnu::tls_model("initial-exec")]] static thread_local Ended ended;
  return ended;
}

void note_reading() {
  Interval& interval = own_interval();
  if (interval.stops > 0) return;
  const std::int64_t now = read_host(CLOCK_MONOTONIC), excess = interval.simulating - interval.simulated;
  const bool is_misread =
      interval.start != 0 && interval.simulated > 0 && excess > (now - interval.start) / 2;
  if (is_misread) misread() += excess;
  own_ended() = {std::exchange(interval, {now}), is_misread ? excess : 0, true};
}

/// Takes back a reading that was made for this wait.
void note_wait() {
  Ended& ended = own_ended();
  if (!std::exchange(ended.may_go_on, false)) return;
  if (read_host(CLOCK_MONOTONIC) - own_interval().start > kJustBefore) return;
  if (ended.misread != 0) misread() -= ended.misread;
  own_interval() = ended.interval;
}

/// At load, so that no signal handler is the first to read a clock.
[[gnu::constructor]] void find_clock() { read_host(CLOCK_MONOTONIC); }

}  // namespace
}  // namespace warpsim::virtual_clock

using namespace warpsim::virtual_clock;

#pragma GCC visibility push(default)
extern "C" {

void warpsim_clock_stop() {
  own_ended().may_go_on = false;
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

int sem_wait(sem_t* semaphore) {
  static const auto wait = original<int(sem_t*)>(__func__);
  note_wait();
  return wait(semaphore);
}

int sem_trywait(sem_t* semaphore) noexcept {
  static const auto wait = original<int(sem_t*)>(__func__);
  note_wait();
  return wait(semaphore);
}

int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  static const auto wait = original<int(sem_t*, const timespec*)>(__func__);
  note_wait();
  return wait(semaphore, deadline);
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  static const auto wait = original<int(sem_t*, clockid_t, const timespec*)>(__func__);
  note_wait();
  return wait(semaphore, clock, deadline);
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  static const auto wait = original<int(pthread_cond_t*, pthread_mutex_t*, const timespec*)>(__func__);
  note_wait();
  return wait(condition, mutex, deadline);
}

}  // extern "C"
#pragma GCC visibility pop
