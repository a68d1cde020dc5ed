#include "cli/recording.hpp"

#include <unistd.h>

#include <boost/program_options/value_semantic.hpp>
#include <cstring>
#include <filesystem>

#include "cli/environment.hpp"
#include "cli/outputs.hpp"
#include "config/selection.hpp"
#include "stats/statistics_file.hpp"
#include "sweep/stamps.hpp"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

void prepare_capture(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw Failure("can't capture into " + folder.string() + ": " +
                  (error ? error.message() : std::strerror(errno)));
  }
  if (!fs::is_empty(folder)) throw Failure(folder.string() + " is not empty; capture into a new folder");
  set_variable("WARPSIM_CAPTURE", folder);
}

/// One library changes the application's clocks and the other only watches them. An outer run's may be there.
void preload_clock(bool is_virtual) {
  constexpr const char *virtual_clock = "libwarpsim-clock.so", *watch = "libwarpsim-clock-watch.so";
  set_variable("LD_PRELOAD", preloads_besides({watch}));
  preload(is_virtual || get_variable("LD_PRELOAD").find(virtual_clock) != std::string::npos ? virtual_clock
                                                                                            : watch);
}

void check_trace(const fs::path& path, const std::string& statistics) {
  if (sweep::true_name(path) == sweep::true_name(statistics))
    throw Failure("the trace and the statistics need a file each");
  if (fs::exists(path) && (!fs::is_regular_file(path) || stats::is_stream(path)))
    throw Failure("--trace needs an ordinary file of its own, not " + path.string());
  check_replaceable(path, "trace", "warpsim_trace");
}

}  // namespace

void add_trace_option(po::options_description& options) {
  options.add_options()("trace", po::value<std::string>()->value_name("FILE"),
                        "Write a timeline of commands and work-groups, for Perfetto");
}

void add_recording_options(po::options_description& options) {
  options.add_options()                                                                                     //
      ("capture", po::value<std::string>()->value_name("DIR"), "Save launches to DIR, for warpsim replay")  //
      ("capture-launches", po::value<std::string>()->value_name("LIST"),
       "Which: kernel names, numbers, ranges such as 3-7, or all (default: each kernel's first)")  //
      ("virtual-clock", "Let the application's own clocks show simulated time while it waits");
}

void export_recording(const CommandLine& line, const config::Settings& settings) {
  if ((line["capture-launches"] || !settings.capture_launches.empty()) && !line["capture"] &&
      settings.capture_path.empty())
    throw Failure("--capture-launches needs --capture DIR");
  if (const auto list = line["capture-launches"]) {
    const config::Selection checked(*list, "--capture-launches");
    set_variable("WARPSIM_CAPTURE_LAUNCHES", *list);
  }
  preload_clock(line.has("virtual-clock"));
  // What came through the environment may belong to an outer run, so it is only added to.
  set_variable("WARPSIM_CAPTURE", settings.capture_path);
  const std::string trace = line["trace"] ? fs::absolute(*line["trace"]).string() : settings.trace_path;
  set_variable("WARPSIM_TRACE", trace);
  if (!trace.empty()) check_trace(trace, settings.stats_path);
  if (const auto folder = line["capture"]) prepare_capture(fs::absolute(*folder));
  if (!trace.empty()) KeptFile(trace, "the trace").keep(line.has("trace"));
}

}  // namespace warpsim::cli
