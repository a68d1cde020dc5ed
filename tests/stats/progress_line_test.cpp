// The progress line, on a pseudo-terminal and on a pipe.
#include "stats/progress_line.hpp"

#include <gtest/gtest.h>
#include <pty.h>
#include <unistd.h>

namespace warpsim::stats {
namespace {

/// All that is written during a launch of half a second and then one of four.
std::string progress_written(int reader, int writer, std::int64_t enqueued = 0) {
  using namespace std::chrono_literals;
  {
    ProgressLine line(writer, true);
    const ProgressLine::Clock::time_point start;
    line.update("short", 0, 0, start);
    line.update("short", 0.9, 0, start + 500ms);
    line.clear();
    line.update("long", 0, 0, start + 2s);
    line.update("long", 0.25, enqueued, start + 6s);
    line.update("long", 0.26, 0, start + 6001ms);
  }
  close(writer);
  std::string text;
  for (char letter = 0; read(reader, &letter, 1) == 1;) text += letter;
  close(reader);
  return text;
}

TEST(Progress, ShowsOnlyALongLaunchAndErasesItself) {
  int reader = -1, writer = -1;
  ASSERT_EQ(openpty(&reader, &writer, nullptr, nullptr, nullptr), 0);
  EXPECT_EQ(progress_written(reader, writer), "\rwarpsim:  25% of long, 4 s, about 12 s left\033[K\r\033[K");
}

TEST(Progress, CountsWhatIsEnqueuedAndNamesSampledModeForALongRun) {
  int reader = -1, writer = -1;
  ASSERT_EQ(openpty(&reader, &writer, nullptr, nullptr, nullptr), 0);
  EXPECT_EQ(progress_written(reader, writer, 100),
            "\rwarpsim (try --mode sampled):  25% of long, 4 s, about 14 min left\033[K\r\033[K");
}

TEST(Progress, StaysOutOfPipes) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  EXPECT_EQ(progress_written(ends[0], ends[1]), "");
}

}  // namespace
}  // namespace warpsim::stats
