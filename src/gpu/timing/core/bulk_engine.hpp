// A core's engine for bulk and tensor copies, which NVIDIA calls the TMA. It takes them in order, and asks
// for a line at a time. Its data shares the banks and the network with the load-store unit's, but L1 doesn't
// keep it.
#pragma once

#include <deque>

#include "exec/async/copy.hpp"
#include "timing/core/load_store_unit.hpp"
#include "timing/core/warp.hpp"

namespace warpsim::timing {

class BulkEngine {
 public:
  struct Job {
    exec::AsyncCopy copy;
    ResidentWarp* warp;
    const Step* step;
    Cycle begins;       ///< At the earliest.
    Cycle done = 0;     ///< As far as is known.
    unsigned open = 0;  ///< Its requests that are not answered.
  };

  BulkEngine(const config::Config& config, LoadStoreUnit& memory) : config_(config), memory_(memory) {}

  void add(Job job) { jobs_.push_back(std::move(job)); }
  bool is_idle() const { return jobs_.empty(); }
  /// When to call `send`.
  Cycle next_event() const {
    return sending_ < jobs_.size() ? std::max(port_.free_at(), jobs_[sending_].begins) : kNever;
  }
  void send(Cycle now);
  void pause(Cycle now, Cycle cycles) { port_.reserve(now, Ticks::whole(cycles)); }
  /// For a reply whose owner has no warp.
  void answered(Cycle done);
  /// Removes the oldest job, if it is known when that is done.
  std::optional<Job> take_finished();

 private:
  /// Lines are sent a few at a time, which is quicker to simulate.
  static constexpr unsigned kLinesAtOnce = 8;
  unsigned take_lines(const exec::AsyncCopy& copy, std::array<LineAccess, kLinesAtOnce>& lines);

  const config::Config& config_;
  LoadStoreUnit& memory_;
  std::deque<Job> jobs_;
  std::size_t sending_ = 0, run_ = 0;  ///< The job and the run that it has come to,
  std::uint32_t bytes_ = 0;            ///< and how far into that.
  Port port_;
  std::uint32_t last_miss_ = 0;
  Latencies unreported_;
};

}  // namespace warpsim::timing
