// A core's clock slows down while it uses its tensor cores, and more so the busier they are. The model's
// cycles keep their length, so the core stands still for a share of them instead. L2 and DRAM go on.
#pragma once

#include <utility>

#include "config/config.hpp"
#include "warpsim/time.hpp"

namespace warpsim::timing {

class ClockSag {
 public:
  /// For a product that takes so long at the peak rate. The rest of the GPU is taken to do the same, as far
  /// as `spread` says that the launch fills it.
  void note(double cycles, double spread, Cycle now) {
    work_ += cycles * spread;
    last_product_ = now;
    next_ = std::min(next_, now + kPeriod);
  }

  Cycle next_pause() const { return next_; }
  /// Call at that time. Returns for how many cycles.
  Cycle take_pause(const config::Config& config, Cycle now) {
    constexpr double kSmoothing = 4;
    load_ += (std::exchange(work_, 0) / (kPeriod * config.core.subcores) - load_) / kSmoothing;
    const double load = std::min(load_, 1.0);
    owed_ += kPeriod * (config.tensor.clock_loss + config.tensor.load_loss * load * load);
    const auto pause = static_cast<Cycle>(owed_);
    owed_ -= static_cast<double>(pause);
    next_ = now < last_product_ + config.tensor.recovery ? now + kPeriod : kNever;
    return pause;
  }

 private:
  /// Long enough that few latencies hide in a pause.
  static constexpr unsigned kPeriod = 256;

  Cycle next_ = kNever, last_product_ = 0;
  double work_ = 0, load_ = 0, owed_ = 0;
};

}  // namespace warpsim::timing
