// Runs one point to its end, on this machine or on a cluster's node.
#include "sweep/supervisor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>

#include "config/settings.hpp"
#include "file_log/format.hpp"
#include "stats/reader.hpp"
#include "sweep/file_use.hpp"
#include "sweep/sharing.hpp"

namespace warpsim::sweep {
namespace {

/// In a process group of its own, so that all its descendants can be ended together.
pid_t start_script(const Point& point) {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "can't start a process");
  setpgid(child, 0);  // Both do it, since either may run first.
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  constexpr int writing = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
  if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
      dup2(open(point.output().c_str(), writing, 0666), STDOUT_FILENO) >= 0 &&
      dup2(open(point.errors().c_str(), writing, 0666), STDERR_FILENO) >= 0) {
    execl("/bin/sh", "sh", point.script().c_str(), nullptr);
  }
  _exit(126);
}

/// Leaves the child to be reaped, so that its number stays ours. The outcome is missing if we are told to
/// stop.
Outcome await_script(pid_t child, const sigset_t& signals, double time_limit) {
  const auto started = std::chrono::steady_clock::now();
  while (true) {
    siginfo_t end{};
    waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == child && end.si_code == CLD_EXITED)
      return {end.si_status == 0 ? "ok" : "failed", fmt::format("exit status {}", end.si_status)};
    if (end.si_pid == child)
      return {"failed", fmt::format("signal {} ({})", end.si_status, strsignal(end.si_status))};
    if (time_limit > 0 &&
        std::chrono::steady_clock::now() - started >= std::chrono::duration<double>(time_limit))
      return {"timeout", fmt::format("the time limit of {} s", time_limit)};
    const timespec tick{0, 100'000'000};
    const int signal = sigtimedwait(&signals, nullptr, &tick);
    if (signal > 0 && signal != SIGCHLD) return {};
  }
}

/// Many applications exit with 0 whatever became of their kernels.
std::optional<std::string> flaw_in_results(const Point& point) {
  std::optional<std::string> flaw;
  try {
    const std::size_t cut_short =
        stats::read_launches(point.statistics(), [&](const stats::LaunchStats& launch) {
          if (launch.fault && !flaw) flaw = "a launch failed: " + *launch.fault;
        });
    if (cut_short > 0 || !exists(point.receipt())) flaw = "some of its results could not be written";
  } catch (const config::Error&) {
    flaw = "its statistics can't be read";
  }
  if (!flaw && !exists(point.file_log())) flaw = "the list of the files that it read could not be written";
  if (flaw) std::ranges::replace_if(*flaw, [](unsigned char letter) { return letter < ' '; }, ' ');
  return flaw;
}

/// As RunScript. The variable may be null.
Outcome run_script(const Point& point, const char* variable, const std::string& value, double time_limit) {
  for (const auto& [name, path] :
       {std::pair(file_log::variable, point.file_log()), {config::receipt_variable, point.receipt()}}) {
    replace_file(path, "");
    setenv(name, absolute(path).c_str(), 1);
  }
  const std::int64_t started = changed_at(point.receipt());

  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  if (variable != nullptr) setenv(variable, value.c_str(), 1);
  const pid_t child = start_script(point);
  if (variable != nullptr) unsetenv(variable);
  Outcome outcome = await_script(child, signals, time_limit);
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);

  if (outcome.is_ok()) {
    if (const auto flaw = flaw_in_results(point)) outcome = {"failed", *flaw};
  }
  outcome.time_limit = time_limit;
  outcome.host = host_name();
  outcome.started = started;
  std::error_code error;
  if (const auto bytes = file_size(point.statistics(), error); !error) outcome.statistics_bytes = bytes;
  return outcome;
}

/// Nothing if no set fits. Then the point's standard error says why.
std::optional<Outcome> time_from_samples(const Point& point, const Shelf& shelf, double time_limit) {
  for (const Path& set : shelf.sets()) {
    const Outcome timed = run_script(point, config::saved_samples_variable, set, time_limit);
    if (timed.state == "failed") {
      remove(point.statistics());
      continue;
    }
    // Its inputs are those of the run that saved the samples.
    Outcome outcome = Point(set).outcome();
    outcome.state = timed.state;
    outcome.detail = timed.is_ok() ? timed_from_samples : timed.detail;
    outcome.time_limit = time_limit;
    outcome.statistics_bytes = timed.statistics_bytes;
    return outcome;
  }
  return std::nullopt;
}

Outcome run_application(const Point& point, Shelf& shelf, double time_limit) {
  const Words named = named_files(point);
  const bool saves = shelf.wants_set();
  if (saves) {
    create_directory(shelf.new_set());
    replace_file(shelf.new_set() / config::conditions_file, "");
  }
  const auto started = std::chrono::steady_clock::now();
  Outcome outcome =
      run_script(point, saves ? config::samples_variable : nullptr, absolute(shelf.new_set()), time_limit);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
  // Of a point that was stopped too, so that what it wrote isn't taken for someone's change.
  add_file_use(point, named, outcome);
  if (saves) shelf.take_set(outcome, taken.count(), run_script);
  return outcome;
}

}  // namespace

void supervise(const Point& point, double time_limit) {
  if (!is_regular_file(point.script()))
    throw std::runtime_error(point.folder().string() + " is not a sweep's point");
  const FileLock lock(point.lock());
  lock.acquire();
  if (!point.outcome().is_missing()) return;
  point.clear();

  const std::string version = point.version();
  Shelf shelf(point);
  const std::optional<Outcome> timed = time_from_samples(point, shelf, time_limit);
  point.record(timed ? *timed : run_application(point, shelf, time_limit), version);
  std::error_code ignored;
  for (const Path& path : {point.file_log(), point.receipt()}) remove(path, ignored);
}

}  // namespace warpsim::sweep
