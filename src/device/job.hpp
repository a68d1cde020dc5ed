// A launch that a device has taken on: its grid, and the report that it ends with.
#pragma once

#include "device/launch.hpp"
#include "exec/findings.hpp"
#include "exec/grid.hpp"
#include "timing/occupancy.hpp"

namespace warpsim::device {

class Job {
 public:
  Job(LaunchId id, Launch launch, Nanoseconds start, const config::Config& config);

  const exec::Grid& grid() const { return grid_; }
  const std::shared_ptr<const Kernel>& kernel() const { return launch_.kernel; }
  Nanoseconds start() const { return start_; }
  const timing::Occupancy& occupancy() const { return occupancy_; }

  /// The completion, with the statistics that both modes have.
  Completion complete(Nanoseconds end, const exec::Findings& findings, bool abandoned) const;

 private:
  std::string describe(exec::u32 pc, exec::WorkItem who) const;

  LaunchId id_;
  Launch launch_;
  Nanoseconds start_;
  exec::Grid grid_;
  timing::Occupancy occupancy_;
  unsigned max_warps_;
};

}  // namespace warpsim::device
