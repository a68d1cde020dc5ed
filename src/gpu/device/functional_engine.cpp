#include "device/functional_engine.hpp"

#include <bit>

namespace warpsim::device {

Nanoseconds FunctionalEngine::end_of(const Job& job) const {
  const Nanoseconds end = job.start() + functional_time(job);
  if (false_times_.empty()) return end;
  const auto number = static_cast<Nanoseconds::rep>(job.id());
  constexpr Nanoseconds kLong = std::chrono::seconds(1);
  return end +
         (false_times_ == config::false_times_names[0] ? kLong + kLong / (number + 1) : Nanoseconds(number));
}

void FunctionalEngine::take(std::unique_ptr<Job> job, Escort* escort) {
  const Nanoseconds due = escort != nullptr ? job->start() : end_of(*job);
  due_.emplace(due, Taken{std::move(job), escort});
}

Nanoseconds FunctionalEngine::next_due() const {
  return std::min(due_.empty() ? Nanoseconds::max() : due_.begin()->first,
                  ended_.empty() ? Nanoseconds::max() : ended_.begin()->first);
}

std::optional<Completion> FunctionalEngine::advance(Nanoseconds limit) {
  const auto has_ended = [&] { return !ended_.empty() && ended_.begin()->first <= limit; };
  while (!has_ended() && !due_.empty() && due_.begin()->first <= limit)
    begin(std::move(due_.extract(due_.begin()).mapped()));
  if (!has_ended()) give_turns(limit);
  if (!has_ended()) return std::nullopt;
  return std::move(ended_.extract(ended_.begin()).mapped());
}

void FunctionalEngine::give_turns(Nanoseconds limit) {
  for (std::uint64_t round = 1; !waiting_.empty(); ++round) {
    for (auto started = waiting_.begin(); started != waiting_.end(); ++started) {
      if (started->run.take_turn()) return retire(started);
    }
    if (limit != Nanoseconds::max()) return;
    if (std::has_single_bit(round) && is_stuck()) {
      waiting_.front().run.declare_deadlock();
      return retire(waiting_.begin());
    }
  }
}

bool FunctionalEngine::is_stuck() const {
  return due_.empty() && ended_.empty() &&
         std::ranges::all_of(waiting_, [](const Started& each) { return each.run.is_stuck(); });
}

Completion FunctionalEngine::run_now(const Job& job) {
  functional::Run run(job.grid(), handlers(), crew(), options_for(job));
  while (!run.take_turn()) continue;
  return complete(job, run);
}

functional::Options FunctionalEngine::options_for(const Job& job) {
  return {.resident_groups = std::uint64_t{job.occupancy().groups} * config().core.count,
          .may_wait = job.kernel()->may_wait,
          .progress = [this, &job](double done) { return report_progress(job, done); },
          .watchdog = job.watchdog(),
          .native = job.native()};
}

void FunctionalEngine::begin(Taken taken) {
  const Job& job = *taken.job;
  // With an escort it runs again, on the preview's copies, so that its time is as if it had not run ahead.
  if (job.preview() != nullptr && taken.escort == nullptr) {
    Completion completion = job.preview()->completion;
    completion.id = job.id();
    completion.start = job.start();
    completion.end = end_of(job);
    ended_.emplace(completion.end, std::move(completion));
    return;
  }
  functional::Options options = options_for(job);
  if (taken.escort != nullptr && waiting_.empty()) taken.escort->tidy();
  if (taken.escort != nullptr) taken.escort->equip(taken.job, options);
  if (!taken.job) return;
  waiting_.push_back({std::move(taken), {job.grid(), handlers(), crew(), std::move(options)}});
  if (waiting_.back().run.take_turn()) retire(std::prev(waiting_.end()));
}

Completion FunctionalEngine::complete(const Job& job, const functional::Run& run) const {
  Completion completion = job.complete(end_of(job), run.findings(), run.was_abandoned());
  completion.stats.mode = config::name_of(config::Mode::functional);
  return completion;
}

void FunctionalEngine::retire(std::list<Started>::iterator started) {
  Completion completion = complete(*started->job, started->run);
  if (started->escort != nullptr) started->escort->conclude(*started->job, completion);
  waiting_.erase(started);
  ended_.emplace(completion.end, std::move(completion));
}

}  // namespace warpsim::device
