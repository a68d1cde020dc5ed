// What runs a device's launches: one kind for each mode.
#pragma once

#include "device/device.hpp"
#include "device/job.hpp"
#include "exec/context.hpp"
#include "support/crew.hpp"

namespace warpsim::device {

/// The simulated time of a launch that is not timed.
inline Nanoseconds functional_time(const Job& job) { return std::max(job.overhead(), Nanoseconds(1)); }

class Engine {
 public:
  Engine(const config::Settings& settings, ProgressObserver observer);
  virtual ~Engine() = default;

  /// Null if it has no model of memory.
  virtual TransferPath* transfer_path() { return nullptr; }

  virtual void take(std::unique_ptr<Job> job) = 0;
  /// As Device::advance.
  virtual std::optional<Completion> advance(Nanoseconds limit) = 0;
  /// Whether `advance` has nothing more to return.
  virtual bool is_idle() const = 0;
  /// Whether it is idle, or all that it runs goes round in circles until something else writes memory.
  virtual bool is_stuck() const = 0;

 protected:
  const config::Config& config() const { return config_; }
  const exec::Handlers& handlers() const { return handlers_; }
  Crew& crew() { return crew_; }
  bool report_progress(const Job& job, double done) const {
    return !observer_ || observer_(job.kernel()->name, done);
  }

 private:
  config::Config config_;
  ProgressObserver observer_;
  exec::Handlers handlers_;
  Crew crew_;
};

std::unique_ptr<Engine> make_timing_engine(const config::Settings& settings, ProgressObserver observer);

}  // namespace warpsim::device
