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

/// The name and the digest of each.
using Plugins = std::vector<std::pair<std::string, std::string>>;

struct Settings {
  Config gpu;
  Mode mode = Mode::performance;
  unsigned threads = 1;  ///< Host threads, at least 1.
  unsigned devices = 1;
  std::string stats_path;     ///< Absolute, or empty for no file.
  std::string simd = "auto";  ///< "auto", "avx512", "avx2" or "portable".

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
