// The `warpsim` command, copied to another prefix beside an empty library, and run from a shell.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "common/scratch.hpp"

namespace warpsim::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Command : public testing::Test {
 protected:
  void SetUp() override { install("prefix"); }

  void install(const std::string& name) {
    prefix_ = scratch_.path(name);
    scratch_.write(name + "/lib/libOpenCL.so.1", "");
    scratch_.write(name + "/lib/libwarpsim-clock-watch.so", "");
    std::filesystem::create_directory(prefix_ + "/bin");
    std::filesystem::copy(WARPSIM_BINARY_DIR "/bin/warpsim", prefix_ + "/bin");
  }

  int warpsim(const std::string& arguments, const std::string& variables = "") {
    const std::string line = "cd '" + scratch_.folder() + "' && env -i PATH=/usr/bin:/bin " + variables +
                             " '" + prefix_ + "/bin/warpsim' " + arguments + " >out 2>err";
    const int status = std::system(line.c_str());
    out_ = scratch_.read("out");
    err_ = scratch_.read("err");
    return WEXITSTATUS(status);
  }

  testing_support::Scratch scratch_;
  std::string prefix_, out_, err_;
};

TEST_F(Command, PrintsHelpAndVersion) {
  EXPECT_EQ(warpsim("--version"), 0);
  EXPECT_EQ(out_, "warpsim " WARPSIM_VERSION "\n");
  EXPECT_EQ(warpsim("--help"), 0);
  EXPECT_THAT(out_, AllOf(HasSubstr("  run "), HasSubstr("  sweep "), HasSubstr("  config ")));
  EXPECT_EQ(warpsim("run --help"), 0);
  EXPECT_THAT(out_, AllOf(HasSubstr("--devices N"), HasSubstr("h100")));
}

TEST_F(Command, ConfigPrintsTheResolvedKeys) {
  EXPECT_EQ(warpsim("config --set core.count=7 --set=dram.size=4gb"), 0);
  EXPECT_THAT(out_, AllOf(HasSubstr("\ncount = 7 "), HasSubstr("\nsize = \"4GiB\" ")));
}

TEST_F(Command, RunKeepsTheApplicationsArgumentsAndStatus) {
  EXPECT_EQ(warpsim("run -- sh -c 'echo \"$0|$1|$2\"; exit 42' --help 'a b' --"), 42);
  EXPECT_EQ(out_, "--help|a b|--\n");
  EXPECT_EQ(warpsim("run --mode functional echo --gpu x"), 0);
  EXPECT_EQ(out_, "--gpu x\n");
}

TEST_F(Command, RunHandsOverTheSettingsWithAbsolutePaths) {
  const std::string gpu = scratch_.write("gpu.toml", "");
  ASSERT_EQ(
      warpsim(
          "run --gpu gpu.toml --set core.count=2 --mode functional --threads 3 --devices 2 --stats s -- env",
          "WARPSIM_SET=core.count=1 WARPSIM_MODE=performance"),
      0);
  EXPECT_THAT(
      out_,
      AllOf(HasSubstr("WARPSIM_GPU=" + gpu + "\n"), HasSubstr("WARPSIM_SET=core.count=1,core.count=2\n"),
            HasSubstr("WARPSIM_MODE=functional\n"), HasSubstr("WARPSIM_THREADS=3\n"),
            HasSubstr("WARPSIM_DEVICES=2\n"), HasSubstr("WARPSIM_STATS=" + scratch_.path("s") + "\n")));
}

TEST_F(Command, AnApplicationKeepsItsOwnCxxLibraryIfThatIsNewer) {
  for (const std::string release : {"0", "99"}) {
    const std::filesystem::path folder = prefix_ + "/conda" + release + "/lib";
    create_directories(folder);
    std::ofstream(folder / ("libstdc++.so.6.0." + release)).flush();
    std::filesystem::create_symlink("libstdc++.so.6.0." + release, folder / "libstdc++.so.6");
    ASSERT_EQ(warpsim("run -- env", "CONDA_PREFIX=" + folder.parent_path().string()), 0);
    EXPECT_EQ(out_.find("libstdc++.so.6.0.") != std::string::npos, release == "99");
  }
}

TEST_F(Command, RunRedirectsEveryWayIn) {
  const std::string library = prefix_ + "/lib/libOpenCL.so.1";
  ASSERT_EQ(warpsim("run -- env", "LD_PRELOAD='libm.so.6 /none/libOpenCL.so' LD_LIBRARY_PATH=/mine"), 0);
  EXPECT_THAT(out_,
              AllOf(HasSubstr("LD_PRELOAD=libm.so.6:" + library + ":"), HasSubstr("LIBOPENCL_SO=" + library),
                    HasSubstr("LD_LIBRARY_PATH=" + prefix_ + "/lib:/mine\n"),
                    HasSubstr("OCL_ICD_FILENAMES=" + library),
                    HasSubstr("OCL_ICD_VENDORS=" + prefix_ + "/share/warpsim/vendors")));
  install("with space");
  ASSERT_EQ(warpsim("run -- env"), 0);
  EXPECT_THAT(out_, HasSubstr("LD_PRELOAD=libOpenCL.so.1:libwarpsim-clock-watch.so\n"));
}

TEST_F(Command, OnlyTheOptionStartsStatisticsAfresh) {
  const std::string old = R"({"schema":1,"version":"0.2.0"})";
  scratch_.write("s", old);
  EXPECT_EQ(warpsim("run -- true", "WARPSIM_STATS=s"), 0);
  EXPECT_EQ(scratch_.read("s"), old);
  EXPECT_EQ(warpsim("run --stats s -- true"), 0);
  EXPECT_EQ(scratch_.read("s"), "");
}

TEST_F(Command, MistakeIsExplainedAndTouchesNothing) {
  scratch_.write("s", "# old");
  std::filesystem::permissions(scratch_.write("dos", "#!/bin/sh\r\n"), std::filesystem::perms::owner_all);
  const std::tuple<const char*, int, const char*> cases[] = {
      {"", 2, "expected a command"},
      {"rnu", 2, "did you mean 'run'?"},
      {"config h100", 2, "named with --gpu"},
      {"run --stats s", 2, "expected an application"},
      {"run --stats -- echo ran", 2, "--stats needs a value"},
      {"run --stats s --thread=2 -- echo ran", 2, "did you mean --threads?"},
      {"run --stats s --threads 0 -- echo ran", 2, "--threads: "},
      {"run --stats s --mode fast -- echo ran", 2, "performance, functional"},
      {"run --stats s --gpu none.toml -- echo ran", 2, "no preset or file named 'none.toml'"},
      {"run --stats s --set core.cont=1 -- echo ran", 2, "did you mean core.count?"},
      {"run --stats s --gpu s -- echo ran", 2, "would overwrite"},
      {"run --stats s -- echo ran", 2, "holds something else"},
      {"run --trace s -- echo ran", 2, "which is not a trace"},
      {"sweep --stats s --out d -- echo ran", 2, "holds something else"},
      {"calibrate --out s", 2, "would overwrite"},
      {"report /dev/zero --out s", 2, "which is not a report"},
      {"report /dev/zero --out new", 2, "expected a launch's statistics"},
      {"calibrate --results /dev/zero", 2, "larger than 1 MiB"},
      {"compile s --show PTX --group-size 64", 2, "--group-size has no effect"},
      {"run --mode functional --timed-launches 1 -- echo ran", 2, "times no launch"},
      {"run --gpu /dev/stdin -- echo ran </dev/null", 2, "read more than once"},
      {"run --stats none/s -- echo ran", 2, "can't write statistics"},
      {"run --stats s -- no-such-program", 127, "command not found"},
      {"run --stats s -- ./dos", 126, "has Windows line endings"},
      {"run --stats s -- ./s", 126, "not executable"},
  };
  for (const auto& [arguments, status, message] : cases) {
    EXPECT_EQ(warpsim(arguments), status) << arguments;
    EXPECT_THAT(err_, HasSubstr(message));
    EXPECT_EQ(out_, "");
    EXPECT_EQ(scratch_.read("s"), "# old");
  }
}

}  // namespace
}  // namespace warpsim::cli
