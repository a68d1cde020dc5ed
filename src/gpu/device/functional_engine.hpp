// Functional mode: each launch takes only the launch overhead of simulated time. Launches run one after
// another, except that those which wait for something take turns.
#pragma once

#include <list>
#include <map>

#include "device/engine.hpp"
#include "device/escort.hpp"

namespace warpsim::device {

class FunctionalEngine : public Engine {
 public:
  FunctionalEngine(const config::Settings& settings, ProgressObserver observer)
      : Engine(settings, std::move(observer)), false_times_(settings.false_times) {}

  /// With an escort, the launch runs as soon as it starts.
  void take(std::unique_ptr<Job> job, Escort* escort);
  /// Each launch that is waiting gets one turn, or with no limit as many as it takes.
  std::optional<Completion> advance(Nanoseconds limit) override;
  bool is_idle() const override { return due_.empty() && waiting_.empty() && ended_.empty(); }
  bool is_stuck() const override;

  /// When the next launch is due to run or to end, or `Nanoseconds::max()`.
  Nanoseconds next_due() const;
  /// Runs a job that never waits, at once.
  Completion run_now(const Job& job);

 private:
  struct Taken {
    std::unique_ptr<Job> job;
    Escort* escort;
  };
  struct Started : Taken {
    functional::Run run;
  };

  Nanoseconds end_of(const Job& job) const;
  functional::Options options_for(const Job& job);
  void begin(Taken taken);
  Completion complete(const Job& job, const functional::Run& run) const;
  void retire(std::list<Started>::iterator started);
  void give_turns(Nanoseconds limit);

  std::string false_times_;
  std::multimap<Nanoseconds, Taken> due_;
  std::list<Started> waiting_;
  std::multimap<Nanoseconds, Completion> ended_;  ///< They have run, but their time isn't over.
};

}  // namespace warpsim::device
