// One point's folder: what defines the point, and how its run ended.
#pragma once

#include "sweep/stamps.hpp"

namespace warpsim::sweep {

struct Outcome {
  std::string state = "missing";  ///< Or "ok", "failed" or "timeout".
  std::string detail = "it has not run to its end";
  double time_limit = 0;
  std::string host;
  std::int64_t started = 0;  ///< As `changed_at` tells time.
  Stamps inputs;             ///< What it read or looked for, as it was then.
  Stamps listings;           ///< The names of the files that it read all of, by their pattern.
  Stamps outputs;            ///< What it wrote outside its folder, by true names, with quick stamps.
  std::uintmax_t statistics_bytes = 0;

  bool is_ok() const { return state == "ok"; }
  bool is_missing() const { return state == "missing"; }
};

class Point {
 public:
  explicit Point(Path folder) : folder_(std::move(folder)) {}

  const Path& folder() const { return folder_; }
  Path script() const { return folder_ / "run.sh"; }
  Path statistics() const { return folder_ / "stats.jsonl"; }
  Path output() const { return folder_ / "stdout.txt"; }
  Path errors() const { return folder_ / "stderr.txt"; }
  Path lock() const { return folder_ / ".lock"; }
  Path file_log() const { return folder_ / ".files"; }
  /// Whoever loses a result removes it.
  Path receipt() const { return folder_ / ".receipt"; }

  /// Makes the folder, and rewrites what differs.
  void define(const std::string& configuration, const std::string& script, const Words& inputs) const;
  void copy_definition(const Point& to) const;
  /// Changes whenever the definition does.
  std::string version() const;
  Words inputs() const;

  /// Of the values of the variables that it was started with, by name.
  Stamps variables() const;
  void set_variables(const Stamps& variables) const;

  /// Missing unless the present version has run, and its statistics are all there.
  Outcome outcome() const;
  void record(const Outcome& outcome, const std::string& version) const;
  void forget_outcome() const;
  /// Removes all but the definition.
  void clear() const;

 private:
  Path folder_;
};

}  // namespace warpsim::sweep
