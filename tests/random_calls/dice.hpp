// One thread's seeded choices.
#pragma once

#include <cstdint>
#include <random>

namespace warpsim::random_calls {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t odds) { return below(odds) == 0; }
  /// Mostly a small multiple of 4, and now and then an absurd one.
  size_t size() { return one_in(30) ? SIZE_MAX - below(8) : 4 * below(one_in(4) ? 64 : 8); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace warpsim::random_calls
