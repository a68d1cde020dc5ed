#include "device/functional_engine.hpp"

#include <bit>

namespace warpsim::device {

void FunctionalEngine::take(std::unique_ptr<Job> job) {
  const Nanoseconds end = job->start() + functional_time(*job);
  due_.emplace(end, std::move(job));
}

std::optional<Completion> FunctionalEngine::advance(Nanoseconds limit) {
  while (!due_.empty() && next_due() <= limit) {
    auto next = due_.extract(due_.begin());
    const Job& job = *next.mapped();
    if (job.preview() != nullptr) {
      Completion completion = job.preview()->completion;
      completion.id = job.id();
      completion.start = job.start();
      completion.end = next.key();
      return completion;
    }
    waiting_.push_back({std::move(next.mapped()), begin(job)});
    if (waiting_.back().run.take_turn()) return retire(std::prev(waiting_.end()));
  }
  for (std::uint64_t round = 1; !waiting_.empty(); ++round) {
    for (auto started = waiting_.begin(); started != waiting_.end(); ++started) {
      if (started->run.take_turn()) return retire(started);
    }
    if (limit != Nanoseconds::max()) break;
    if (std::has_single_bit(round) && is_stuck()) {
      waiting_.front().run.declare_deadlock();
      return retire(waiting_.begin());
    }
  }
  return std::nullopt;
}

bool FunctionalEngine::is_stuck() const {
  return due_.empty() &&
         std::ranges::all_of(waiting_, [](const Started& each) { return each.run.is_stuck(); });
}

Completion FunctionalEngine::run_now(const Job& job) {
  functional::Run run = begin(job);
  while (!run.take_turn()) continue;
  return complete(job, run);
}

functional::Run FunctionalEngine::begin(const Job& job) {
  return {
      job.grid(), handlers(), crew(),
      functional::Options{std::uint64_t{job.occupancy().groups} * config().core.count, job.kernel()->may_wait,
                          [this, &job](double done) { return report_progress(job, done); }, job.watchdog()}};
}

Completion FunctionalEngine::complete(const Job& job, const functional::Run& run) const {
  Completion completion =
      job.complete(job.start() + functional_time(job), run.findings(), run.was_abandoned());
  completion.stats.mode = config::name_of(config::Mode::functional);
  return completion;
}

Completion FunctionalEngine::retire(std::list<Started>::iterator started) {
  Completion completion = complete(*started->job, started->run);
  waiting_.erase(started);
  return completion;
}

}  // namespace warpsim::device
