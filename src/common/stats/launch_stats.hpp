// What is known about one launch when it ends. The fields are declared in fields.def.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/keys.hpp"
#include "config/settings.hpp"
#include "stats/code.hpp"
#include "stats/profile.hpp"

namespace warpsim::stats {

/// The version of the statistics' format. Adding a field doesn't change it.
inline constexpr unsigned schema_version = 1;

using Sizes = std::vector<std::uint64_t>;

/// Null in functional mode.
template <typename T>
using Maybe = std::optional<T>;

/// docs/sampling.md has the methods.
struct Estimate {
  std::string method;
  Count low = 0, high = 0;
};

struct LaunchStats {
#define FIELD(type, name, unit, help) type name{};
#include "stats/fields.def"
#undef FIELD
};

Count group_count(const LaunchStats& stats);

/// One line of JSON, without the newline.
std::string to_json(const LaunchStats& stats);

/// Quoted and escaped. Bytes that aren't UTF-8 are replaced.
std::string json_string(std::string_view text);

struct Cell {
  std::string column;
  std::string value;     ///< Empty for null.
  bool is_text = false;  ///< It may hold anything.
};

/// The fields that fit a table's row. A breakdown has a column for each name, as in `stalls.barrier`.
std::vector<Cell> to_cells(LaunchStats stats);

/// A Markdown table of the fields.
std::string reference_markdown();

}  // namespace warpsim::stats
