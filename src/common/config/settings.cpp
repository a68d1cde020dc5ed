// Reads a run's settings from the environment.
#include "config/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "config/gpgpusim.hpp"
#include "config/selection.hpp"
#include "config/text.hpp"
#include "config/values.hpp"

namespace warpsim::config {
namespace {

constexpr unsigned max_threads = 1024;
constexpr unsigned max_devices = 64;

std::string variable(const char* name, const std::string& fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

/// Absolute, because the application may change its folder.
std::string path_variable(const char* name) {
  const std::string path = variable(name, "");
  std::error_code error;
  std::string absolute = path.empty() ? "" : std::filesystem::absolute(path, error).string();
  if (error) throw Error(std::string(name) + ": " + path + ": " + error.message());
  return absolute;
}

/// The cores that this process may run on: fewer than the machine's under taskset or a batch system.
unsigned available_cores() {
  cpu_set_t cores;
  const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  return std::clamp<unsigned>(known ? CPU_COUNT(&cores) : std::thread::hardware_concurrency(), 1,
                              max_threads);
}

constexpr std::array kModeNames{"performance", "functional", "sampled"};

unsigned parse_count(const char* name, double maximum, const std::string& text, const std::string& origin) {
  return std::get<std::uint64_t>(parse_value({name, Kind::count, 1, maximum}, text, origin));
}

std::string parse_choice(const char* name, const char* choices, const std::string& text,
                         const std::string& origin) {
  return std::get<std::string>(parse_value({name, Kind::choice, 0, 0, split(choices, ' ')}, text, origin));
}

/// The mode that GPGPU-Sim would run in: its variable wins over its file.
Mode gpgpusim_mode(const std::string& gpu) {
  const std::string chosen = variable("PTX_SIM_MODE_FUNC", "");
  if (!chosen.empty())
    return parse_switch(chosen, "PTX_SIM_MODE_FUNC") ? Mode::functional : Mode::performance;
  const auto imported = import_if_gpgpusim(gpu);
  return imported && imported->functional ? Mode::functional : Mode::performance;
}

}  // namespace

const char* name_of(Mode mode) { return kModeNames.at(static_cast<std::size_t>(mode)); }

Mode parse_mode(const std::string& text, const std::string& origin) {
  const std::string name = parse_choice("the mode", "performance functional sampled", text, origin);
  return static_cast<Mode>(std::ranges::find(kModeNames, name) - kModeNames.begin());
}

unsigned parse_threads(const std::string& text, const std::string& origin) {
  return parse_count("the number of threads", max_threads, text, origin);
}

unsigned parse_jobs(const std::string& text, const std::string& origin) {
  return parse_count("the number of jobs", 100'000, text, origin);
}

unsigned parse_devices(const std::string& text, const std::string& origin) {
  return parse_count("the number of devices", max_devices, text, origin);
}

std::string parse_stats_format(const std::string& text, const std::string& origin) {
  return parse_choice("the format", "json gpgpusim", text, origin);
}

bool parse_switch(const std::string& text, const std::string& origin) {
  return std::get<bool>(parse_value({"the switch", Kind::flag}, text, origin));
}

std::uint64_t parse_limit(const std::string& text, const std::string& origin) {
  return std::get<std::uint64_t>(parse_value({"the limit", Kind::count, 1, 1e15}, text, origin));
}

std::vector<std::string> split_overrides(const std::string& list) { return split(list, ','); }

Settings settings_from_environment() {
  Settings settings;
  const std::string gpu = variable("WARPSIM_GPU", default_preset);
  settings.gpu = load(gpu, split_overrides(variable("WARPSIM_SET", "")));
  const std::string mode = variable("WARPSIM_MODE", "");
  settings.mode = mode.empty() ? gpgpusim_mode(gpu) : parse_mode(mode, "WARPSIM_MODE");
  settings.threads =
      parse_threads(variable("WARPSIM_THREADS", std::to_string(available_cores())), "WARPSIM_THREADS");
  settings.devices = parse_devices(variable("WARPSIM_DEVICES", "1"), "WARPSIM_DEVICES");
  settings.simd = parse_choice("the instruction set", "auto avx512 avx2 portable",
                               variable("WARPSIM_SIMD", settings.simd), "WARPSIM_SIMD");
  settings.native = parse_choice("the choice", "auto always never",
                                 variable("WARPSIM_NATIVE", settings.native), "WARPSIM_NATIVE");
  settings.stats_path = path_variable("WARPSIM_STATS");
  settings.trace_path = path_variable("WARPSIM_TRACE");
  settings.capture_path = path_variable("WARPSIM_CAPTURE");
  settings.capture_launches = variable("WARPSIM_CAPTURE_LAUNCHES", "");
  const Selection checked(settings.capture_launches, "WARPSIM_CAPTURE_LAUNCHES");
  settings.gpgpusim_stats =
      parse_stats_format(variable("WARPSIM_STATS_FORMAT", "json"), "WARPSIM_STATS_FORMAT") == "gpgpusim";
  if (settings.gpgpusim_stats && settings.stats_path.empty()) settings.stats_path = "/dev/stderr";
  settings.profile = parse_switch(variable("WARPSIM_PROFILE", "on"), "WARPSIM_PROFILE") &&
                     !settings.stats_path.empty() && !settings.gpgpusim_stats;
  settings.use_ptx_files =
      !variable("PTX_SIM_USE_PTX_FILE", "").empty() && variable("PTX_SIM_USE_PTX_FILE", "") != "0";
  for (const auto& [name, limit] : {std::pair("WARPSIM_MAX_INSTRUCTIONS", &settings.max_instructions),
                                    std::pair("WARPSIM_MAX_CYCLES", &settings.max_cycles)}) {
    if (const std::string text = variable(name, ""); !text.empty()) *limit = parse_limit(text, name);
  }
  if (settings.max_cycles && settings.mode != Mode::performance) {
    throw Error(std::string(name_of(settings.mode)) +
                " mode has no cycles to limit: use --max-instructions (WARPSIM_MAX_INSTRUCTIONS)");
  }
  settings.check = parse_switch(variable("WARPSIM_CHECK", "off"), "WARPSIM_CHECK");
  settings.check_log = path_variable("WARPSIM_CHECK_LOG");
  settings.timed_launches = variable("WARPSIM_TIMED_LAUNCHES", "");
  const Selection well_formed(settings.timed_launches, "WARPSIM_TIMED_LAUNCHES");
  if (!settings.timed_launches.empty() && settings.mode == Mode::functional)
    throw Error("functional mode times no launch: leave out --timed-launches (WARPSIM_TIMED_LAUNCHES)");
  if (settings.mode == Mode::sampled) {
    settings.samples_path = path_variable(samples_variable);
    settings.false_times = variable(false_times_variable, "");
  }
  if (!settings.false_times.empty()) {
    settings.mode = Mode::functional;
    settings.threads = 1;  // As sampled mode runs them, so that races end the same way.
  }
  return settings;
}

}  // namespace warpsim::config
