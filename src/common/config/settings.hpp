// All that a user chooses for a run: the GPU, and how to simulate it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "config/config.hpp"

namespace warpsim::config {

enum class Mode : std::uint8_t { performance, functional, sampled };

const char* name_of(Mode mode);

/// A sweep's point has in this variable the path of a file, which whoever loses a result removes.
inline constexpr const char* receipt_variable = "WARPSIM_RECEIPT";

// What a sampled sweep and its points tell each other.
/// A folder in which to save samples. It has an empty file of conditions.
inline constexpr const char* samples_variable = "WARPSIM_SAVE_SAMPLES";
/// A folder of samples, which `warpsim run` times in place of its application.
inline constexpr const char* saved_samples_variable = "WARPSIM_SAVED_SAMPLES";
inline constexpr const char* conditions_file = "conditions.tsv";
/// How its lines start that say that the application has read a time, or why no GPU can use the samples.
inline constexpr const char *times_condition = "times", *unfit_condition = "unfit\t";
/// With one of these values, launches run functionally and report times that are nothing like the true ones:
/// long and falling, or short and rising.
inline constexpr const char* false_times_variable = "WARPSIM_FALSE_TIMES";
inline constexpr const char* false_times_names[] = {"long", "short"};

/// The name and the digest of each.
using Plugins = std::vector<std::pair<std::string, std::string>>;

struct Settings {
  Config gpu;
  Mode mode = Mode::performance;
  unsigned threads = 1;  ///< Host threads, at least 1.
  unsigned devices = 1;
  std::string stats_path;       ///< Absolute, or empty for no file.
  std::string simd = "auto";    ///< "auto", "avx512", "avx2" or "portable".
  std::string native = "auto";  ///< When functional runs compile a kernel: "auto", "always" or "never".

  std::string trace_path;        ///< Absolute, or empty. With one, launches report their work-groups' spans.
  std::string capture_path;      ///< Absolute, or empty.
  std::string capture_launches;  ///< The launches to capture, as Selection reads them.

  bool profile = false;  ///< Whether to collect each launch's profile. Never without a statistics file.
  bool gpgpusim_stats = false;  ///< Whether statistics are written as GPGPU-Sim's lines, not as JSON.
  bool use_ptx_files = false;   ///< Whether `_N.ptx` is read in place of compiling the Nth program.

  std::optional<std::uint64_t> max_instructions, max_cycles;  ///< Of each launch.
  bool check = false;
  std::string check_log;       ///< A file to which each finding is appended, or empty.
  std::string timed_launches;  ///< A Selection, or empty for all. The others run functionally.

  std::string samples_path;  ///< Empty unless samples are saved.
  std::string false_times;   ///< Empty for true ones.

  Plugins plugins;  ///< Those in use. Whoever loads them fills this in.
};

/// Reads the WARPSIM_ variables. Empty is as unset. Throws Error.
Settings settings_from_environment();

/// For whoever takes the same settings from elsewhere. `origin` begins the message of the Error they throw.
Mode parse_mode(const std::string& text, const std::string& origin);
unsigned parse_threads(const std::string& text, const std::string& origin);
std::string parse_stats_format(const std::string& text, const std::string& origin);
bool parse_switch(const std::string& text, const std::string& origin);
unsigned parse_jobs(const std::string& text, const std::string& origin);
unsigned parse_devices(const std::string& text, const std::string& origin);
std::uint64_t parse_limit(const std::string& text, const std::string& origin);

/// The overrides in a list such as "l1.size=64KiB,core.count=8".
std::vector<std::string> split_overrides(const std::string& list);

}  // namespace warpsim::config
