// An atomic on floats or 64 bits in local memory is a loop of compare-and-swap. In each lap, one lane of a
// warp succeeds on each bank, unless another warp has changed its word since it looked.
#pragma once

#include <algorithm>
#include <vector>

#include "timing/core/bank_conflicts.hpp"
#include "warpsim/addresses.hpp"
#include "warpsim/time.hpp"

namespace warpsim::timing {

class SwapLoops {
 public:
  struct Laps {
    unsigned own;   ///< Those that it would take alone.
    Cycle others;   ///< When its words have had all the changes that came before its own, and those.
    double wasted;  ///< The cycles for which the laps that it loses to them keep the unit busy.
  };

  /// For a warp of the work-group in this seat.
  Laps start(const exec::Row& bases, std::uint32_t offset, exec::Mask lanes, unsigned seat, Cycle now,
             Cycle interval) {
    words_.resize(kRemembered);
    Laps laps{lanes_on_busiest_bank(bases, lanes), now, 0};
    exec::each_lane(lanes, [&](unsigned lane) {
      const std::uint32_t name = (bases[lane] + offset) / 4 << 8 | seat;
      Word& word = words_[scatter(name, kRemembered)];
      if (word.name != name) word = {name, now};
      word.settled = std::max(word.settled, now) + interval;
      laps.others = std::max(laps.others, word.settled);
    });
    const Cycle changes = (laps.others - now) / std::max<Cycle>(interval, 1);
    const Cycle failed = changes - std::min<Cycle>(changes, laps.own);
    // A lap that fails tries each lane on the word, until few are left.
    constexpr double kCyclesForEachTry = 0.4;
    laps.wasted = laps.own * std::min<double>(failed * kCyclesForEachTry, interval);
    return laps;
  }

 private:
  static constexpr unsigned kRemembered = 1024;
  struct Word {
    std::uint32_t name = 0;
    Cycle settled = 0;
  };
  std::vector<Word> words_;
};

}  // namespace warpsim::timing
