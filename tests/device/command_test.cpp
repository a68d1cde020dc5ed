// Faults as an application and a shell see them, under `warpsim run`.
#include <gtest/gtest.h>
#include <sys/wait.h>

#include "common/scratch.hpp"

namespace warpsim::testing_support {
namespace {

class RunCommand : public ::testing::Test {
 protected:
  /// Runs a shell command in which `app` launches a kernel with this body, and returns the exit status.
  int run(const std::string& options, const std::string& body, const std::string& command = "$app") {
    const std::string source = scratch_.write(
        "k.cl",
        "//! buffer a u32 64 zero\n//! launch k 64 32 a\nkernel void k(global uint* a) {\n" + body + "\n}\n");
    const std::string line =
        "app='" CLRUN " " + source + "' '" WARPSIM_BINARY_DIR "/bin/warpsim' run --set core.count=2 " +
        options + " -- sh -c '" + command + "' >/dev/null 2>'" + scratch_.path("err") + "'; exit $?";
    return WEXITSTATUS(std::system(line.c_str()));
  }
  bool said(const std::string& words) const { return scratch_.read("err").find(words) != std::string::npos; }

 private:
  Scratch scratch_;
};

TEST_F(RunCommand, CheckFailsIfAnyProcessHadAFinding) {
  const std::string race = "a[0] = get_global_id(0);";
  EXPECT_EQ(run("", race), 0);
  EXPECT_EQ(run("--check", race, "$app; true"), 1);
  EXPECT_TRUE(said(
      "warpsim: kernel k, line 4: data race: work-item (1) wrote 4 bytes at offset 0 of argument 0 'a'"));
  EXPECT_EQ(run("--check --mode functional", race, "$app; exit 7"), 7);
  EXPECT_EQ(run("--check", "a[get_global_id(0)] = 1;"), 0);
  EXPECT_TRUE(said("--check found nothing"));
  EXPECT_EQ(run("--check", "", "kill -TERM $PPID; exec sleep 100; "), 128 + SIGTERM);
}

TEST_F(RunCommand, ALimitFailsTheLaunchsEvent) {
  const std::string runaway = "while (atomic_add(a, 2) != 1) {}";
  EXPECT_EQ(run("--max-cycles 1e4", runaway), 1);
  EXPECT_TRUE(said("stopped by --max-cycles 10000\n  2 warps at line 4"));
  EXPECT_EQ(run("--mode functional --max-instructions 500", runaway), 1);
  EXPECT_TRUE(said("stopped by --max-instructions 500"));
}

TEST_F(RunCommand, WrongOptionsAreRefusedBeforeAnythingRuns) {
  for (const char* options : {"--max-cycles 0", "--max-instructions many", "--mode functional --max-cycles 5",
                              "--timed-launches 7-3"}) {
    EXPECT_EQ(run(options, "", "true"), 2) << options;
  }
}

}  // namespace
}  // namespace warpsim::testing_support
