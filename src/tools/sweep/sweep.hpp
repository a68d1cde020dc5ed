// Brings a sweep's folder up to date with a study.
#pragma once

#include "config/settings.hpp"
#include "sweep/study.hpp"

namespace warpsim::sweep {

struct Options {
  Path folder;
  Path warpsim;  ///< The command's executable.
  Path library;  ///< The simulator. When it changes, every point is run again.
  config::Mode mode = config::Mode::performance;
  bool shares_samples = false;  ///< Whether a point may be timed without running its application.
  Words run_options;
  /// Options of `run` whose value is a path: each point gets that name in its own folder.
  std::map<std::string, std::string> run_paths;
  std::map<std::string, std::string> environment;  ///< Variables that the results depend on.
  Path all_statistics;                             ///< Optional: it gets every point's lines,
  bool appends_statistics = false;                 ///< after those that it has.

  unsigned cores = 1;    ///< Of this machine.
  unsigned jobs = 0;     ///< 0 leaves it open,
  unsigned threads = 0;  ///< as here.
  bool on_slurm = false;
  bool wait = true;  ///< For Slurm's jobs.
};

/// Runs the points that are missing, changed or failed, and writes the tables. Returns how many did not
/// succeed. Throws std::runtime_error, before anything is run if the study is at fault.
std::size_t run_sweep(const Study& study, const Options& options);

}  // namespace warpsim::sweep
