// What is known about one launch when it ends. The fields are declared in fields.def.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/keys.hpp"
#include "stats/profile.hpp"

namespace warpsim::stats {

/// The version of the statistics' format. Adding a field doesn't change it.
inline constexpr unsigned schema_version = 1;

using Sizes = std::vector<std::uint64_t>;

/// Null in functional mode.
template <typename T>
using Maybe = std::optional<T>;

/// A long text that many launches share.
using SharedText = std::shared_ptr<const std::string>;

struct LaunchStats {
#define FIELD(type, name, unit, help) type name{};
#include "stats/fields.def"
#undef FIELD
};

/// One line of JSON, without the newline.
std::string to_json(const LaunchStats& stats);

/// A Markdown table of the fields.
std::string reference_markdown();

}  // namespace warpsim::stats
