// What runs a device's launches: one kind for each mode.
#pragma once

#include <cmath>

#include "device/device.hpp"
#include "device/job.hpp"
#include "exec/context.hpp"
#include "support/crew.hpp"

namespace warpsim::device {

class Engine {
 public:
  Engine(const config::Settings& settings, ProgressObserver observer);
  virtual ~Engine() = default;

  LaunchId start(Launch launch, Nanoseconds at);
  /// As Device::advance.
  virtual std::optional<Completion> advance(Nanoseconds limit) = 0;

 protected:
  virtual void take(std::unique_ptr<Job> job) = 0;

  const config::Config& config() const { return config_; }
  const exec::Handlers& handlers() const { return *handlers_; }
  Crew& crew() { return crew_; }
  Nanoseconds launch_overhead() const { return Nanoseconds(std::llround(config_.dispatch.launch_overhead)); }
  bool report_progress(const Job& job, double done) const {
    return !observer_ || observer_(job.kernel()->name, done);
  }

 private:
  config::Config config_;
  ProgressObserver observer_;
  const exec::Handlers* handlers_;
  Crew crew_;
  LaunchId next_id_ = 0;
};

std::unique_ptr<Engine> make_functional_engine(const config::Settings& settings, ProgressObserver observer);
std::unique_ptr<Engine> make_timing_engine(const config::Settings& settings, ProgressObserver observer);

}  // namespace warpsim::device
