// The shape of a sweep: a point for each combination of its axes' values.
#pragma once

#include "sweep/files.hpp"

namespace warpsim::sweep {

/// The names of the axes that are not keys. The first axis is always the application's.
inline constexpr const char* app_axis = "app";
inline constexpr const char* gpu_axis = "gpu";
inline constexpr const char* what_if_axis = "what_if";

struct Axis {
  std::string name;  ///< A key, or several that move together.
  Words labels;      ///< All different, and without control characters.
  std::size_t baseline = 0;
  std::string reason;  ///< Why that is the baseline. Empty in a folder that doesn't say.
};

struct Grid {
  std::vector<Axis> axes;

  std::size_t size() const;
  /// The point's place on each axis. The last axis changes fastest.
  std::vector<std::size_t> coordinates(std::size_t point) const;
  /// For people: "l1.size=64KiB core.scheduler=lrr".
  std::string describe(std::size_t point) const;
  /// The same without the application.
  std::string describe_setting(std::size_t point) const;
  /// The first application's point at which every other axis is at its baseline.
  std::size_t baseline() const;
  /// Below the sweep's folder. It stays the same when values are added, or axes reordered.
  Path folder(std::size_t point) const;

  void save(const Path& sweep) const;
  /// Throws if the folder doesn't hold a sweep.
  static Grid load(const Path& sweep);
  static bool is_in(const Path& sweep);
};

}  // namespace warpsim::sweep
