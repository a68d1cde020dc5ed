#include <gtest/gtest.h>

#include "support/crew.hpp"
#include "support/divisor.hpp"

namespace warpsim {
namespace {

TEST(Crew, RunsEveryTaskOnceInEveryRound) {
  for (const unsigned threads : {1, 2, 7}) {
    Crew crew(threads);
    for (std::size_t count = 0; count < 100; ++count) {
      std::vector<int> runs(count);
      crew.run(count, [&](std::size_t task) { ++runs[task]; });
      ASSERT_EQ(runs, std::vector<int>(count, 1));
    }
  }
}

TEST(Crew, PassesOnAnExceptionAndCanBeUsedAgain) {
  Crew crew(3);
  const auto fail_once = [](std::size_t task) {
    if (task == 8) throw std::bad_alloc();
  };
  EXPECT_THROW(crew.run(10, fail_once), std::bad_alloc);
  std::atomic<int> runs = 0;
  crew.run(10, [&](std::size_t) { ++runs; });
  EXPECT_EQ(runs, 10);
}

TEST(Divisor, AgreesWithDivision) {
  for (const std::uint32_t value : {1U, 2U, 3U, 40U, 112U, 65'537U, 0x8000'0001U, ~0U}) {
    for (const std::uint32_t dividend :
         {0U, 1U, value - 1, value, ~0U / value * value - 1, ~0U / value * value, ~0U}) {
      EXPECT_EQ(dividend / Divisor(value), dividend / value);
      EXPECT_EQ(dividend % Divisor(value), dividend % value);
    }
  }
}

}  // namespace
}  // namespace warpsim
