#include "sampling/estimator.hpp"

#include <cmath>

#include "sampling/projection.hpp"
#include "sampling/scaling.hpp"

namespace warpsim::sampling {
namespace {

using stats::ratio;

/// Launches that earlier ones account for are timed all the same, while all timing has cost less than this
/// much and this share of timing everything.
constexpr double kFreeCost = 1.5e6, kCheckedShare = 0.0075;
/// Beyond this much and this share, up to so many times the error is put up with in a launch that is one of
/// so many.
constexpr double kStrictCost = 10e6, kTimedShare = 0.015, kMostTolerance = 3, kMany = 8;
/// Besides, this much and the timed share are in reserve for what estimates miss most: the end of a launch of
/// few waves, and how a kernel's second launch differs from its first.
constexpr double kReserve = 25e6;
/// Without that, a second launch is still timed if no more than this share of the first was.
constexpr double kCheapShare = 0.3;
/// What timing a launch costs besides its instructions.
constexpr double kCostOfLaunch = 1000;

bool has_few_waves(const Subject& subject) { return subject.groups() <= 4 * subject.wave; }

double largest_spot(const Sketch& sketch) {
  double largest = 0;
  for (const Spot& spot : sketch.spots)
    largest = std::max(largest, spot.work.instructions / spot.work.groups);
  return largest;
}

Traits traits_of(const Subject& subject, const Sketch& sketch, const Work& work,
                 double longest_instructions) {
  // Half of what the longest group has more than the usual one is taken to be one warp's.
  const double usual = ratio(work.instructions, work.groups);
  const double path =
      std::max(usual / subject.grid.warps_per_group() + std::max(longest_instructions - usual, 0.0) / 2, 1.0);
  return {work, Load(work, sketch, path), sketch.mix, subject.arguments,
          std::max(longest_instructions - largest_spot(sketch), 0.0)};
}

std::array<double, 3> guess_from(const Sketch& sketch, std::uint64_t groups) {
  const Work work = sketch.whole(groups);
  return {work.instructions, work.sectors, largest_spot(sketch)};
}

/// The scouts of like launches are the same groups, so they miss the same things.
double corrected(double guess, double last_guess, double last_truth) {
  if (guess == last_guess) return last_truth;
  const bool is_alike = std::abs(guess - last_guess) <= 0.25 * std::max(guess, last_guess);
  return is_alike ? guess * last_truth / last_guess : guess;
}

/// `doubt` is a share of the cycles.
stats::Estimate bounds(const char* method, stats::Count cycles, double doubt) {
  const auto time = static_cast<double>(cycles);
  return {method, static_cast<stats::Count>(time / (1 + doubt)),
          static_cast<stats::Count>(std::ceil(time * (1 + doubt)))};
}

}  // namespace

stats::Estimate bounds_of_whole(stats::Count cycles, bool is_exact) {
  return bounds(is_exact ? "exact" : "whole", cycles, is_exact ? 0 : kDoubtOfWarming);
}

Family& Estimator::family_of(const Subject& subject) {
  constexpr std::size_t kMostFamilies = 1024;
  Kept& kept = families_[{subject.steps.first_pc, subject.grid.shape().local_size,
                          subject.grid.shared_bytes(), subject.cluster()}];
  kept.last_used = launches_;
  if (families_.size() > kMostFamilies)
    std::erase_if(families_,
                  [&](const auto& entry) { return entry.second.last_used + kMostFamilies / 2 < launches_; });
  return kept.family;
}

bool Estimator::is_short(const Work& launch) const {
  return launch.cost() < 10 * Effort::kSmallCost * effort_.scale;
}

bool Estimator::is_in_reserve(double cost) const {
  return spent_of_reserve_ + cost <= (kReserve + kTimedShare * cost_of_all_) * effort_.scale;
}

double Estimator::times_l2(const Sketch& sketch) const {
  return sketch.footprint * timing::kSectorBytes / static_cast<double>(l2_bytes_);
}

bool Estimator::is_best_whole(const Subject& subject, const Sketch& sketch) const {
  const Work launch = sketch.whole(subject.groups());
  // If its data is about as large as L2, a launch may hit at first and only later miss what it pushed out.
  const double of_l2 = times_l2(sketch);
  const bool may_mislead = of_l2 > 0.4 && of_l2 < 3 && launch.cost() <= 2 * kReserve * effort_.scale;
  return has_few_waves(subject) && (is_short(launch) || may_mislead);
}

bool Estimator::finishes(const Subject& subject, const Sketch& sketch, Slice slice) const {
  const Work launch = sketch.whole(subject.groups());
  return is_short(launch) || is_best_whole(subject, sketch) ||
         (slice.size() == subject.groups() && is_in_reserve(launch.cost()));
}

bool Estimator::begins_a_stream(const Subject& subject, const Sketch& sketch, Slice slice) const {
  return has_few_waves(subject) && times_l2(sketch) > 2 && !finishes(subject, sketch, slice);
}

std::vector<Slice> Estimator::plan(const Subject& subject, const Sketch& sketch) {
  const Family& family = family_of(subject);
  std::array<double, 3> figures = guess_from(sketch, subject.groups());
  for (std::size_t kind = 0; kind < figures.size(); ++kind)
    figures[kind] = corrected(figures[kind], family.last_guess[kind], family.last_truth[kind]);
  const Traits guess =
      traits_of(subject, sketch, {static_cast<double>(subject.groups()), figures[0], figures[1]}, figures[2]);
  // A launch that is one among many may go by one that is less like it, once timing has cost too much.
  const bool is_one_of_many = kMany * guess.work.cost() < cost_of_all_;
  const double overspent = spent_ / ((kStrictCost + kTimedShare * cost_of_all_) * effort_.scale);
  const double tolerance = effort_.error * (is_one_of_many ? std::clamp(overspent, 1.0, kMostTolerance) : 1);
  if (!family.is_empty() && family.novelty(guess) <= tolerance) {
    const std::uint64_t size = effort_.slice_size(subject.groups(), subject.wave, sketch);
    const double spent_then = spent_ + sketch.whole(size).cost() + kCostOfLaunch;
    const bool is_free = spent_then <= kFreeCost * effort_.scale;
    const bool is_affordable = spent_then <= (kFreeCost + kCheckedShare * cost_of_all_) * effort_.scale;
    const bool is_first_repeat = family.goes_by_first(guess) &&
                                 (family.first_timed_share <= kCheapShare ||
                                  is_in_reserve(sketch.whole(size).cost()) || is_best_whole(subject, sketch));
    if (!is_free && !is_first_repeat && !(is_affordable && family.is_worth_checking(guess))) return {};
  }
  if (is_best_whole(subject, sketch)) return {{0, subject.groups()}};
  return choose_slices(subject, sketch, effort_, cores_);
}

void Estimator::estimate(const Subject& subject, const Sketch& sketch, const Census& census,
                         const Trials& timed, bool is_exact, stats::LaunchStats& stats) {
  const std::vector<Trial>& trials = timed.slices;
  Family& family = family_of(subject);
  ++launches_;
  family.last_guess = guess_from(sketch, subject.groups());
  family.last_truth = {census.work.instructions, census.work.sectors, census.longest_instructions};
  const bool is_whole = sampling::is_whole(trials, subject);
  Traits traits = traits_of(subject, sketch, census.work, census.longest_instructions);
  traits.wait = trials.empty() ? static_cast<double>(subject.wait) : trials[0].wait;

  const bool is_extra = (is_whole && !is_short(census.work)) ||
                        (family.goes_by_first(traits) && family.first_timed_share > kCheapShare);
  double timed_share = 0;
  for (const Trial& trial : trials)
    timed_share += ratio(static_cast<double>(trial.stats.warp_instructions), census.work.instructions);
  if (family.is_empty()) family.first_timed_share = timed_share;
  const double cost = timed_share * census.work.cost() + kCostOfLaunch * static_cast<double>(trials.size());
  (is_extra && is_in_reserve(cost) ? spent_of_reserve_ : spent_) += cost;
  cost_of_all_ += census.work.cost() + kCostOfLaunch;

  if (trials.empty()) {
    // Only a launch that failed before its first slice has nothing to go by. It gets no time.
    if (family.is_empty()) return;
    const double doubt = family.predict(traits, stats);
    stats.estimate = bounds("similar", *stats.cycles, doubt);
    return;
  }
  double doubt = is_exact ? 0 : kDoubtOfWarming;
  if (is_whole) {
    const Part all{&trials[0].stats, 1, 1};
    scale_counters({&all, 1}, *all.timed->cycles, stats);
    stats.profile = all.timed->profile;
  } else {
    doubt = project(subject, sketch, census, timed, cores_, stats);
  }
  stats.estimate =
      is_whole ? bounds_of_whole(*stats.cycles, is_exact) : bounds("slices", *stats.cycles, doubt);
  if (!stats.fault) family.add(traits, stats, doubt);
}

}  // namespace warpsim::sampling
