#include "sampling/family.hpp"

#include <algorithm>
#include <cmath>

#include "sampling/scaling.hpp"

namespace warpsim::sampling {

using stats::ratio;

const Family::Member& Family::nearest(const Traits& traits) const {
  // Of those that are as good as equally near, the latest with the same arguments.
  constexpr double kOtherArguments = 0.005, kOlder = 0.001;
  const Member* best = nullptr;
  double least = INFINITY;
  for (const Member& member : members_) {
    const double distance =
        traits.distance(member.traits) + kOtherArguments * (member.traits.arguments != traits.arguments);
    if (distance > least + kOlder) continue;
    best = &member;
    least = std::min(least, distance);
  }
  return *best;
}

double Family::novelty(const Traits& traits) const {
  // That near launches took alike says little of a far one, which may have another bottleneck.
  constexpr double kSteepening = 2.5;
  const double distance = traits.distance(nearest(traits).traits);
  return std::max(roughness_, kSteepening * distance) * distance;
}

bool Family::is_worth_checking(const Traits& traits) const {
  return launches_ + 1 >= 4 * launches_when_timed_ - 2 ||
         nearest(traits).traits.arguments != traits.arguments;
}

double Family::cycles_by(const Member& member, const Traits& traits) const {
  // Time grows as a power of the load, which the members near this one show, and which is 1 until they do.
  constexpr double kPrior = 0.002, kNear = 0.5;
  double spread = kPrior, rise = kPrior;
  for (const Member& other : members_) {
    if (other.traits.distance(member.traits) > kNear) continue;
    const double load = std::log(other.traits.load.total() / member.traits.load.total());
    spread += load * load;
    rise += load * std::log(other.own_cycles() / member.own_cycles());
  }
  const double power = std::clamp(rise / spread, 0.0, 1.5);
  const double growth = std::pow(traits.load.total() / member.traits.load.total(), power);
  // As far as the dispatcher sets the pace, groups with less to do save nothing.
  const double paced = std::pow(stats::figure(member.stats.utilisation, "dispatch"), 4);
  const double groups = ratio(traits.work.groups, member.traits.work.groups);
  return traits.wait + member.own_cycles() * (growth + paced * std::max(groups - growth, 0.0));
}

/// Each timing has its own error, so repeats go by the last few.
double Family::cycles_by_repeats(const Member& member, const Traits& traits) const {
  constexpr double kSame = 0.005, kMostRepeats = 4, kMostApart = 0.06;
  const double own = cycles_by(member, traits);
  double sum = own, count = 1;
  for (auto other = members_.rbegin(); other != members_.rend() && count < kMostRepeats; ++other) {
    if (&*other == &member || other->doubt == 0 || other->traits.distance(member.traits) > kSame) continue;
    const double cycles = cycles_by(*other, traits);
    if (std::abs(cycles / own - 1) > kMostApart) continue;
    sum += cycles;
    ++count;
  }
  return sum / count;
}

double Family::predict(const Traits& traits, stats::LaunchStats& stats) {
  ++launches_;
  const Member& member = nearest(traits);
  const double instructions = ratio(traits.work.instructions, member.traits.work.instructions);
  const double memory = ratio(traits.work.sectors, member.traits.work.sectors);
  const Part part{&member.stats, instructions, memory > 0 ? memory : instructions};
  scale_counters({&part, 1}, std::llround(cycles_by_repeats(member, traits)), stats);
  // A few long groups may come last, and wait for memory at every few instructions.
  constexpr double kCyclesAlone = 30, kMostLate = 0.25;
  const double late =
      kCyclesAlone * std::abs(traits.unseen - member.traits.unseen) / static_cast<double>(*stats.cycles);
  constexpr double kUnchecked = 0.15;
  return std::max(member.doubt, kDoubtOfWarming) + (goes_by_first(traits) ? kUnchecked : 0) + noise_ +
         novelty(traits) + traits.distance(member.traits) / 2 + std::min(late, kMostLate);
}

void Family::add(const Traits& traits, const stats::LaunchStats& stats, double doubt) {
  constexpr std::size_t kMostMembers = 96;
  constexpr double kAlike = 0.02, kLeastNoise = 0.01, kLeastRoughness = 0.2, kMemory = 0.6;
  if (!is_empty()) {
    const Member& member = nearest(traits);
    const double off = std::abs(cycles_by(member, traits) / static_cast<double>(*stats.cycles) - 1);
    const double distance = traits.distance(member.traits);
    // A surprise counts at once, and is forgotten slowly.
    if (distance < kAlike) {
      noise_ = std::max({off, kMemory * noise_ + (1 - kMemory) * off, kLeastNoise});
    } else {
      const double seen = std::clamp((off - doubt / 2) / distance, 0.0, 2.0);
      roughness_ = std::max({seen, kMemory * roughness_ + (1 - kMemory) * seen, kLeastRoughness});
    }
  }
  launches_when_timed_ = ++launches_;
  constexpr double kLikeTheFirst = 0.25;
  const bool replaces_first =
      has_first_ && !is_empty() && traits.distance(members_.front().traits) < kLikeTheFirst;
  if (replaces_first || members_.size() == kMostMembers) {
    members_.pop_front();
    has_first_ = false;
  }
  members_.push_back({traits, stats, doubt});
}

}  // namespace warpsim::sampling
