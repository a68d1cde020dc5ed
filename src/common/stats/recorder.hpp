// Where every launch's statistics go: a line in the statistics file, and the totals for the table at exit.
#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "config/settings.hpp"
#include "stats/gpgpusim_lines.hpp"
#include "stats/launch_stats.hpp"
#include "stats/progress_line.hpp"
#include "stats/statistics_file.hpp"
#include "stats/summary.hpp"

namespace warpsim::stats {

/// Safe to use from several threads, and several processes may share its file.
class Recorder {
 public:
  /// Opens the statistics file for appending, if the settings name one. Throws config::Error if it can't.
  explicit Recorder(const config::Settings& settings);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Numbers the launch and fills in what describes the run. Its line is in the file when this returns. If
  /// the file can't be written, that is said once on standard error, and counted in the summary.
  void record(LaunchStats stats);

  /// The table by kernel, ending in a newline. Empty if nothing was launched.
  std::string summary() const;

  /// Call at exit. Prints the summary on standard error, and ends the file as its format requires.
  void conclude();

 private:
  /// Keeps the line short: few intervals, and each source only once.
  void trim_profile(LaunchStats& stats);
  void append(std::string line);

  const config::Settings settings_;
  std::string config_hash_;
  config::Changes config_changes_;
  std::optional<StatisticsFile> file_;

  mutable std::mutex mutex_;
  Summary summary_;
  GpgpusimLines gpgpusim_lines_;
  std::unordered_set<std::string> written_;  ///< The hashes of the texts and the code that the file has.
  Count launches_ = 0;
  Count unwritten_ = 0;
  bool any_timed_ = false;
};

}  // namespace warpsim::stats
