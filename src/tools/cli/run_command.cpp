// `warpsim run`: checks everything, sets the environment, and becomes the application.
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cli/environment.hpp"
#include "cli/faults.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/recording.hpp"
#include "file_log/format.hpp"
#include "plugins/plugins.hpp"
#include "stats/statistics_file.hpp"
#include "sweep/shell.hpp"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

// As a shell's.
constexpr int cannot_execute_status = 126;
constexpr int not_found_status = 127;

/// A script whose interpreter is missing doesn't start either.
void check_interpreter(const fs::path& program) {
  std::string start(256, '\n');
  std::ifstream(program).read(start.data(), start.size());
  if (!start.starts_with("#!")) return;
  start.erase(0, start.find_first_not_of(" \t", 2));
  const std::string interpreter = start.substr(0, start.find_first_of(" \t\n"));
  if (interpreter.empty() || access(interpreter.c_str(), X_OK) == 0) return;
  throw Failure(
      program.string() + (interpreter.ends_with('\r') ? " has Windows line endings"
                                                      : " needs " + interpreter + ", which can't be run"),
      cannot_execute_status);
}

/// Searches as execvp does, but before the last run's statistics are thrown away.
fs::path find_application(const std::string& name) {
  fs::path program = sweep::find_program(name, {}, get_variable("PATH"));
  if (!program.empty()) return program;
  if (name.find('/') != std::string::npos) {
    if (access(name.c_str(), F_OK) == 0) throw Failure(name + " is not executable", cannot_execute_status);
    throw Failure(name + ": " + std::strerror(errno), not_found_status);
  }
  const bool is_here = !sweep::find_program(name, {}, ".").empty();
  throw Failure(name + ": command not found" + (is_here ? "; did you mean ./" + name + "?" : ""),
                not_found_status);
}

/// Proves that the file can be written, and that nothing else is lost by it.
KeptFile check_statistics(const std::string& path, const fs::path& application) {
  std::error_code ignored;
  for (const fs::path& input : {application, fs::path(get_variable("WARPSIM_GPU"))}) {
    if (fs::equivalent(path, input, ignored))
      throw Failure("the statistics would overwrite " + input.string());
  }
  stats::check_holds_statistics(path);
  return {path, "statistics"};
}

}  // namespace

void add_run_options(po::options_description& options) {
  add_gpu_options(options);
  add_simulation_options(options);
  add_trace_option(options);
  add_recording_options(options);
  add_fault_options(options);
}

void run_command(const Arguments& arguments) {
  constexpr const char* usage = "warpsim run [OPTION]... -- APP [ARG]...";
  po::options_description options;
  add_run_options(options);
  auto line = read_command_line(arguments, options, usage);
  if (!line) return;
  if (line->rest.empty()) throw Failure(std::string("expected an application: ") + usage);
  run_application(*line);
}

void run_application(CommandLine& line) {
  if (const std::string samples = get_variable(config::saved_samples_variable); !samples.empty())
    line.rest = {own_prefix() / "libexec/warpsim-replay", "--samples", samples};
  export_fault_options(line);
  const config::Settings settings = export_settings(line);
  const fs::path application = find_application(line.rest.front());
  check_interpreter(application);
  redirect_opencl();
  redirect_cuda();
  prefer_newer_cxx_library(application);
  // In a sweep's point, whose study may have set LD_PRELOAD.
  if (!get_variable(file_log::variable).empty()) preload(file_log::library_name);
  check_gpu_file(get_variable("WARPSIM_GPU"));
  plugins::mention_idle({&settings.gpu, 1}, settings.mode);
  std::optional<KeptFile> statistics;
  if (!settings.stats_path.empty()) statistics = check_statistics(settings.stats_path, application);
  export_recording(line, settings);
  // A file that came through WARPSIM_STATS may belong to an outer run, so it is only appended to.
  if (statistics) statistics->keep(line.has("stats"));

  if (settings.check) supervise_check();
  std::vector<char*> words;
  for (std::string& word : line.rest) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(application.c_str(), words.data());
  throw Failure(application.string() + ": " + std::strerror(errno), cannot_execute_status);
}

}  // namespace warpsim::cli
