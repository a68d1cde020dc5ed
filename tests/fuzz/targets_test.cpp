// The fuzzer's targets without the fuzzer: their seeds, damaged seeds, and what it has found.
#include "fuzz/targets.hpp"

#include <gtest/gtest.h>

#include <random>

namespace warpsim::fuzz {
namespace {

TEST(FuzzTargets, TakeTheirSeedsAndSurviveDamageToThem) {
  std::mt19937 random(1);
  for (const auto& [name, target] : targets()) {
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.accepts(seed)) << name;
      unsigned refused = 0;
      for (int round = 0; round < 100; ++round) {
        const std::size_t from = random() % seed.size(), to = random() % seed.size();
        const std::size_t length = random() % 8;
        const std::string damaged = std::string(seed).replace(to, random() % 8, seed.substr(from, length));
        EXPECT_NO_THROW(refused += !target.accepts(damaged)) << name << ":\n" << damaged;
      }
      EXPECT_GT(refused, 0) << name;
    }
  }
}

}  // namespace
}  // namespace warpsim::fuzz
