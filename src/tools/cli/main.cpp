// The `warpsim` command: picks a subcommand, and turns its errors into a message and an exit status.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstdio>

#include "cli/commands.hpp"
#include "config/nearest.hpp"
#include "sweep/supervisor.hpp"

namespace warpsim::cli {
namespace {

struct Command {
  const char* name;
  const char* help;
  void (*run)(const Arguments&);
};

constexpr std::array commands{
    Command{"run", "Run an OpenCL application on the simulated GPU", run_command},
    Command{"sweep", "Run applications on every combination of some keys' values", sweep_command},
    Command{"report", "Write a page that explains a run or a sweep", report_command},
    Command{"compare", "Print two runs, sweeps or variants of a kernel side by side", compare_command},
    Command{"config", "Print a GPU's configuration as TOML, with help for each key", config_command},
    Command{"compile", "Show a kernel's PTX, lowered program, registers and occupancy", compile_command},
    Command{"replay", "Run captured launches without their application, and check the outputs",
            replay_command},
    Command{"calibrate", "Measure a real GPU with microbenchmarks, and write a preset for it",
            calibrate_command},
};

std::string overview() {
  std::string text =
      "warpsim is a cycle-level GPU simulator for unmodified OpenCL applications.\n\n"
      "Usage: warpsim COMMAND [OPTION]...\n       warpsim --version\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<11}{}\n", command.name, command.help);
  return text + "\n'warpsim COMMAND --help' lists a command's options.";
}

void dispatch(const Arguments& arguments) {
  if (arguments.empty()) throw Failure("expected a command\n\n" + overview());
  const std::string name = boost::to_lower_copy(arguments.front());
  if (name == "--version") return fmt::print("warpsim {}\n", WARPSIM_VERSION);
  if (name == "help" && arguments.size() > 1) return dispatch({arguments[1], "--help"});
  if (name == "help" || name == "--help" || name == "-h") return fmt::print("{}\n", overview());
  if (name == sweep::point_command) return sweep_point_command({arguments.begin() + 1, arguments.end()});
  std::vector<std::string> names{"--help", "--version"};
  for (const Command& command : commands) {
    if (name == command.name) return command.run({arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name);
  }
  throw Failure(fmt::format("unknown command '{}'; did you mean '{}'?", name, config::nearest(name, names)));
}

}  // namespace
}  // namespace warpsim::cli

int main(int count, char** arguments) {
  using namespace warpsim::cli;
  // No file of ours may take the number of a standard stream that is closed. The application finds it closed.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", (stream == STDERR_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
  try {
    dispatch({arguments + 1, arguments + count});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw Failure("can't write to standard output", 1);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warpsim: %s\n", error.what());
    const auto* failure = dynamic_cast<const Failure*>(&error);
    return failure != nullptr ? failure->status : usage_status;
  }
}
