// `warpsim run`: checks everything, sets the environment, and becomes the application.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "cli/environment.hpp"
#include "cli/options.hpp"
#include "cli/recording.hpp"
#include "config/text.hpp"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

// As a shell's.
constexpr int cannot_execute_status = 126;
constexpr int not_found_status = 127;

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path); }

/// Searches as execvp does, but before the last run's statistics are thrown away.
fs::path find_application(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return name;
    if (access(name.c_str(), F_OK) == 0) throw Failure(name + " is not executable", cannot_execute_status);
    throw Failure(name + ": " + std::strerror(errno), not_found_status);
  }
  const std::string search_path = get_variable("PATH");
  for (const fs::path folder : config::split(search_path.empty() ? "/bin:/usr/bin" : search_path, ':')) {
    if (is_program(folder / name)) return folder / name;
  }
  throw Failure(name + ": command not found" + (is_program(name) ? "; did you mean ./" + name + "?" : ""),
                not_found_status);
}

/// Proves that the file can be written, and empties it if asked.
void prepare_statistics(const std::string& path, bool afresh, const fs::path& application) {
  std::error_code ignored;
  for (const fs::path& input : {application, fs::path(get_variable("WARPSIM_GPU"))}) {
    if (fs::equivalent(path, input, ignored))
      throw Failure("the statistics would overwrite " + input.string());
  }
  // Closing a named pipe would end its reader, and /dev/stdout may lead to a log that is being appended to.
  if (fs::is_fifo(path, ignored)) return;
  const bool is_stream =
      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | (afresh && !is_stream ? O_TRUNC : 0), 0666);
  if (file < 0) throw Failure("can't write statistics to " + path + ": " + std::strerror(errno));
  close(file);
}

}  // namespace

void run_command(const Arguments& arguments) {
  constexpr const char* usage = "warpsim run [OPTION]... -- APP [ARG]...";
  po::options_description options;
  add_gpu_options(options);
  add_simulation_options(options);
  add_trace_option(options);
  add_recording_options(options);
  auto line = read_command_line(arguments, options, usage);
  if (!line) return;
  if (line->rest.empty()) throw Failure(std::string("expected an application: ") + usage);
  run_application(*line);
}

void run_application(CommandLine& line) {
  const config::Settings settings = export_settings(line);
  const fs::path application = find_application(line.rest.front());
  redirect_opencl();
  export_recording(line, settings);
  // A file that came through WARPSIM_STATS may belong to an outer run, so it is only appended to.
  if (!settings.stats_path.empty())
    prepare_statistics(settings.stats_path, line["stats"].has_value(), application);

  std::vector<char*> words;
  for (std::string& word : line.rest) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(application.c_str(), words.data());
  throw Failure(application.string() + ": " + std::strerror(errno), cannot_execute_status);
}

}  // namespace warpsim::cli
