// A launch that a device has taken on: its grid, and the report that it ends with.
#pragma once

#include <set>

#include "config/settings.hpp"
#include "device/reach.hpp"
#include "exec/watchdog.hpp"
#include "native/code.hpp"
#include "timing/occupancy.hpp"

namespace warpsim::check {
class Checker;
}

namespace warpsim::device {

/// The subjects of the warnings that a device has given, so that it gives each once.
using Reported = std::set<std::string>;

class Job {
 public:
  /// If it `saves`, its `reach` keeps a copy of what it touches. Throws std::runtime_error if it fits no
  /// core.
  Job(LaunchId id, Launch launch, Nanoseconds start, const config::Settings& settings, Reported& reported,
      bool saves = false);
  ~Job();

  const exec::Grid& grid() const { return grid_; }
  /// A like one, on the same memory, that nothing observes. It must not outlive the job.
  std::unique_ptr<exec::Grid> another_grid(const config::Config& config);
  const std::shared_ptr<const Kernel>& kernel() const { return launch_.kernel; }
  LaunchId id() const { return id_; }
  const Preview* preview() const { return launch_.preview.get(); }
  const Reach& reach() const { return reach_; }
  Nanoseconds start() const { return start_; }
  const Launch& launch() const { return launch_; }
  /// From its start to its first work-group.
  Nanoseconds overhead() const { return overhead_; }
  const timing::Occupancy& occupancy() const { return occupancy_; }
  /// A new one, which knows the user's limits.
  exec::Watchdog watchdog() const { return exec::Watchdog(limits_); }
  /// For functional::Options.
  const native::Choice& native() const { return native_; }

  /// The completion, with the statistics that both modes have.
  Completion complete(Nanoseconds end, const exec::Findings& findings, bool abandoned) const;

 private:
  void explain(const exec::Findings& findings, Completion& completion) const;

  LaunchId id_;
  Launch launch_;
  Nanoseconds start_, overhead_;
  Reach reach_;
  exec::Grid grid_;
  timing::Occupancy occupancy_;
  unsigned max_warps_;
  exec::Progress limits_;
  native::Choice native_;
  std::unique_ptr<check::Checker> checker_;
  Reported& reported_;
};

}  // namespace warpsim::device
