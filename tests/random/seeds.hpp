// The seeds of a random test: a few in CI, and those that scripts/random-kernels asks for.
#pragma once

#include <gtest/gtest.h>

namespace warpsim::random_kernels {

inline std::uint64_t number_from(const char* variable, std::uint64_t fallback) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoull(text) : fallback;
}

template <typename Test>
void each_seed(std::uint64_t usual_count, Test test) {
  const std::uint64_t first = number_from("FIRST_SEED", 0), count = number_from("SEEDS", usual_count);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    EXPECT_NO_THROW(test(seed));
  }
}

}  // namespace warpsim::random_kernels
