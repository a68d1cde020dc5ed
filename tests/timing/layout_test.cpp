// How evenly the H100's mapping spreads memory over L2.
#include "timing/memory/layout.hpp"

#include <gtest/gtest.h>

#include "common/gpu.hpp"

namespace warpsim::timing {
namespace {

/// How many times the mean the busiest place gets, of the lines that are `stride` apart in 1 MiB.
template <typename PlaceOf>
double crowding(Line first, Line stride, unsigned places, PlaceOf place_of) {
  constexpr Line kLines = (1 << 20) / kLineBytes;
  std::vector<unsigned> loads(places);
  for (Line line = first; line < first + kLines; line += stride) ++loads.at(place_of(line));
  return static_cast<double>(std::ranges::max(loads)) * places * stride / kLines;
}

TEST(Layout, HomesAndShortStridesAreAsEvenAsColumns) {
  const config::Config config = testing_support::settings_for().gpu;
  const Layout layout(config);
  const auto column = [&](Line line) { return layout.column(line); };
  const auto home = [&](Line line) { return layout.slice(layout.column(line), layout.home(line)); };
  for (const Line first : {0U, 1U << 15, 9U << 13, 1U << 24}) {
    const double usual = crowding(first, 1, layout.columns(), column);
    EXPECT_LT(usual, 1.1);
    EXPECT_DOUBLE_EQ(crowding(first, 1, config.l2.slices, home), usual);
    for (const Line stride : {2, 4, 8, 16})
      EXPECT_DOUBLE_EQ(crowding(first, stride, layout.columns(), column), usual) << stride;
  }
}

}  // namespace
}  // namespace warpsim::timing
