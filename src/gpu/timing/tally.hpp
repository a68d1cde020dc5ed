// What a part of the GPU counts for a launch: the counters of stats/counters.def, and its mechanisms'.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "registry/registry.hpp"
#include "stats/counters.hpp"
#include "support/preload.hpp"
#include "timing/memory/packet.hpp"

namespace warpsim::timing {

using stats::Counted;

class Tally {
 public:
  std::uint64_t& operator[](Counted counted) { return counts_[static_cast<unsigned>(counted)]; }
  std::uint64_t operator[](Counted counted) const { return counts_[static_cast<unsigned>(counted)]; }
  /// For a counter of time that is finer than a cycle.
  void add(Counted counted, Ticks time) { (*this)[counted] += time.count(); }
  double cycles(Counted counted) const { return Ticks::counted((*this)[counted]).cycles(); }
  /// By CounterInfo::number.
  std::uint64_t numbered(unsigned number) const {
    if (number < counts_.size()) return counts_[number];
    return number - counts_.size() < of_mechanisms_.size() ? of_mechanisms_[number - counts_.size()] : 0;
  }

  /// Has the mechanism count here. Call a hook on what this returns.
  template <typename Kind>
  Kind& counting(Kind& mechanism) {
    mechanism.count_in(of_mechanisms_.data());
    return mechanism;
  }

  void clear() {
    counts_ = {};
    std::ranges::fill(of_mechanisms_, 0);
  }
  Tally& operator+=(const Tally& more) {
    for (std::size_t place = 0; place < counts_.size(); ++place) counts_[place] += more.counts_[place];
    for (std::size_t place = 0; place < more.of_mechanisms_.size(); ++place)
      of_mechanisms_[place] += more.of_mechanisms_[place];
    return *this;
  }

 private:
  std::array<std::uint64_t, stats::kCountedCount> counts_{};
  std::vector<std::uint64_t> of_mechanisms_ =
      std::vector<std::uint64_t>(registry::contents().counters.size());
};

/// One for each launch that can be running, and one for the transfers.
class Tallies {
 public:
  Tally& operator[](LaunchSlot slot) {
    if (slot != last_slot_) [[unlikely]]
      turn_to(slot);
    return *last_;
  }
  void preload_last() const { preload(last_); }
  /// Null if nothing was ever counted for it.
  const Tally* find(LaunchSlot slot) const { return slot < tallies_.size() ? tallies_[slot].get() : nullptr; }

  void clear(LaunchSlot slot) {
    if (find(slot) != nullptr) tallies_[slot]->clear();
  }
  void clear() {
    for (std::size_t slot = 0; slot < tallies_.size(); ++slot) clear(slot);
  }

 private:
  [[gnu::noinline]] void turn_to(LaunchSlot slot) {
    tallies_.resize(std::max<std::size_t>(tallies_.size(), slot + 1));
    if (!tallies_[slot]) tallies_[slot] = std::make_unique<Tally>();
    last_slot_ = slot;
    last_ = tallies_[slot].get();
  }

  int last_slot_ = -1;  ///< That was counted for, and most likely will be next.
  Tally* last_ = nullptr;
  std::vector<std::unique_ptr<Tally>> tallies_;
};

}  // namespace warpsim::timing
