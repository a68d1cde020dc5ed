// Whole programs: each way that they reach the library, and how they fork, grow and exit.
#include <sys/wait.h>

#include "api/harness.hpp"
#include "common/scratch.hpp"

namespace warpsim::api_tests {
namespace {

constexpr const char* kReached = "NVIDIA H100 80GB HBM3, platforms: 1\n";

class Process : public testing::Test {
 protected:
  /// Runs a shell command among the test programs, and returns what it printed.
  std::string output(const std::string& command, int wanted = 0) {
    scratch_.write("script", "library='" WARPSIM_BINARY_DIR "/lib/libOpenCL.so.1'\nloader='" SYSTEM_LOADER
                             "'\n" +
                                 command);
    const std::string line = "cd '" + scratch_.folder() +
                             "' && env -i WARPSIM_MODE=" + (is_timed() ? "performance" : "functional") +
                             " WARPSIM_THREADS=2 WARPSIM_CACHE_DIR='" WARPSIM_BINARY_DIR
                             "/tests/cache'"
                             " PATH='" WARPSIM_BINARY_DIR "/bin:" WARPSIM_BINARY_DIR
                             "/tests/api:/usr/bin:/bin'"
                             " timeout 300 sh script >out 2>err";
    const int status = std::system(line.c_str());
    EXPECT_EQ(WEXITSTATUS(status), wanted) << command << "\n" << scratch_.read("err");
    return scratch_.read("out");
  }

  /// What the client prints after it has named the device.
  std::string scenario(const std::string& arguments) {
    return output("warpsim run -- client " + arguments).substr(std::string(kReached).size());
  }
  bool said(const std::string& words) const { return scratch_.read("err").find(words) != std::string::npos; }

  testing_support::Scratch scratch_;
};

TEST_F(Process, TheLibraryHasTheLoadersNameSymbolsAndVersions) {
  const auto interface_of = [&](const std::string& file) {
    return output("objdump -p " + file + " | awk '/SONAME/ {print $2}'; nm -D --defined-only " + file +
                  " | awk '{print $3}' | sort");
  };
  const std::string ours = interface_of("\"$library\"");
  EXPECT_TRUE(ours.starts_with("libOpenCL.so.1\n"));
  EXPECT_EQ(ours, interface_of("\"$loader\""));
}

TEST_F(Process, EveryWayInReachesTheSimulator) {
  for (const char* command : {"LD_PRELOAD=$library client", "linked_client", "warpsim run -- client",
                              "warpsim run -- linked_client", "warpsim run -- sh -c 'cd /; client; true'",
                              "warpsim run -- env -u LD_PRELOAD -u LD_LIBRARY_PATH client"}) {
    EXPECT_EQ(output(command), std::string(kReached) + "count 1\n") << command;
    EXPECT_TRUE(said("tick")) << command;
  }
  for (const std::string name : {"libOpenCL.so", "libOpenCL.so.1", "$LIBOPENCL_SO", "$0"}) {
    EXPECT_EQ(output("warpsim run -- sh -c 'opener " + name + "' \"$loader\""), "warpsim\nwarpsim\n") << name;
  }
  EXPECT_EQ(output("opener \"$library\""), "warpsim\nwarpsim\n");
}

TEST_F(Process, AsItselfTheDeviceShowsNothingOfNvidia) {
  const std::string answers = output("warpsim run --set device.identity=warpsim -- clinfo --raw");
  EXPECT_NE(answers.find("warpsim h100"), std::string::npos);
  for (const char* word : {"NVIDIA", "CUDA", "cl_nv", "_NV", "0x10de"})
    EXPECT_EQ(answers.find(word), std::string::npos) << word;
  scratch_.write("k.cl", "#ifdef __NV_CL_C_VERSION\n#error\n#endif\nkernel void k() {}");
  output("warpsim compile --set device.identity=warpsim k.cl");
  output("warpsim compile k.cl", 1);
}

TEST_F(Process, OnlyAsItselfHasTheDeviceHalvesAndSubGroups) {
  const std::string queries = " -- clinfo --raw | awk '/VECTOR_WIDTH_HALF|MAX_NUM_SUB_GROUPS/ {print $3}'";
  EXPECT_EQ(output("warpsim run --set device.identity=warpsim" + queries), "32\n2\n2\n");
  EXPECT_EQ(output("warpsim run" + queries), "0\n0\n0\n");
  EXPECT_EQ(output("warpsim run --set device.identity=warpsim -- client sub-groups | tail -n 6"),
            "0: 32 7\n0: 2 7\n0: 96 1\n0: 0 0\n0: 32 7\n-30: 7 7\n");
  EXPECT_TRUE(scenario("sub-groups").ends_with("-59: 7 7\n"));
}

TEST_F(Process, TheLongestImageOnABufferFitsASmallDevice) {
  EXPECT_EQ(output("warpsim run --set dram.size=512MiB -- clinfo --raw |"
                   " awk '/MAX_MEM_ALLOC_SIZE|IMAGE_MAX_BUFFER_SIZE/ {print $3}'"),
            "134217728\n134217728\n");
}

TEST_F(Process, ItIsAnIcdBesidePocl) {
  EXPECT_EQ(
      output(
          "mkdir vendors; cp /etc/OpenCL/vendors/pocl.icd vendors; echo \"$library\" >vendors/warpsim.icd\n"
          "POCL_CACHE_DIR=$PWD OCL_ICD_VENDORS=$PWD/vendors client"),
      "NVIDIA H100 80GB HBM3, platforms: 2\ncount 1\n");
}

TEST_F(Process, RefusedSettingsLeaveNoPlatform) {
  EXPECT_EQ(output("WARPSIM_SET=core.cont=1 linked_client", 1), "error -1001\n");
  EXPECT_TRUE(said("core.count"));
}

TEST_F(Process, AForkedChildGoesOnByItself) { EXPECT_EQ(scenario("fork"), "count 1\ncount 11\ncount 2\n"); }

TEST_F(Process, TheSourceOfASmallWriteMayBeReusedAtOnce) {
  EXPECT_EQ(scenario("reuse"), "count 1\ncount 101\n");
}

TEST_F(Process, ExitHandlersMayLaunchKernels) { EXPECT_EQ(scenario("late"), "count 1\ncount 2\n"); }

TEST_F(Process, ItExitsWithWorkPendingOrRunning) {
  EXPECT_EQ(scenario("pending"), "count 1\n");
  EXPECT_TRUE(said("not simulated: 1"));
  EXPECT_EQ(scenario("endless"), "");
}

TEST_F(Process, MemoryDoesNotGrowWithLaunches) {
  // Released handles rest before they are reused, which accounts for 400 KiB here and stops at 1 MiB.
  const std::string report = scenario("growth 25000");
  EXPECT_LT(std::stol(report.substr(report.find("grew by") + 7)), 1024) << report;
}

TEST_F(Process, AnAddressSpaceLimitGivesAnErrorAndWorkGoesOn) {
  EXPECT_EQ(scenario("limited"), "count 1\nstatus -6\ncount 2\n");
}

TEST_F(Process, FlushedWorkFinishesAtExit) {
  const auto leave = [&](const std::string& how) {
    return output("warpsim run --stats " + how + " -- leaver " + how + " && wc -l <" + how);
  };
  EXPECT_EQ(leave("plainly"), "tick 1\n1\n");
  EXPECT_EQ(leave("callback"), "tick 1\ncallback 0 1\n1\n");
  EXPECT_EQ(leave("chain"), "tick 1\n1\n");
  EXPECT_EQ(leave("forking"), "tick 1\n1\n");
  EXPECT_EQ(leave("freeing"), "tick 1\ntick 2\n2\n");
}

TEST_F(Process, SimulatedTimesDoNotDependOnTheHostsTiming) {
  const auto run = [&](const std::string& threads, const std::string& arguments) {
    return output("rm -f lines; warpsim run --devices 2 --set core.count=2 --stats lines --threads " +
                  threads + " -- overlap " + arguments + " && cat lines");
  };
  for (const std::string seed : {"3", "2"}) {
    const std::string hurried = run("1", seed + " 0");
    EXPECT_NE(hurried.find("warp_instructions"), std::string::npos);
    EXPECT_EQ(run("2", seed + " 1"), hurried) << "seed " << seed;
  }
  EXPECT_GT(std::stoi(scratch_.read("err")), 0) << "nothing was done while it slept";
}

}  // namespace
}  // namespace warpsim::api_tests
