// Expands fields.def into JSON and into the reference table.
#include "stats/launch_stats.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace warpsim::stats {
namespace {

using Json = nlohmann::ordered_json;

template <typename T>
Json json_of(const T& value) {
  return value;
}

template <typename T>
Json json_of(const std::vector<std::pair<std::string, T>>& figures) {
  Json object;
  for (const auto& [name, figure] : figures) object[name] = figure;
  return object;
}

Json json_of(const SharedText& text) { return text ? Json(*text) : Json(); }

/// Most of a line's counts are 0, and are left out.
Json json_of(unsigned number, const LineProfile& line) {
  Json object{{"line", number}};
  const auto put = [](Json& into, const std::string& name, Count count) {
    if (count != 0) into[name] = count;
  };
  put(object, "warp_instructions", line.warp_instructions);
  put(object, "thread_instructions", line.thread_instructions);
  put(object, "divergent_branches", line.divergent_branches);
  put(object, "global_accesses", line.global_accesses);
  put(object, "global_sectors", line.global_sectors);
  put(object, "global_ideal_sectors", line.global_ideal_sectors);
  put(object, "local_accesses", line.local_accesses);
  put(object, "local_passes", line.local_passes);
  put(object, "local_ideal_passes", line.local_ideal_passes);
  Json stalls;
  for (const auto& [reason, slots] : line.stalls) put(stalls, reason, slots);
  if (!stalls.is_null()) object["stalls"] = std::move(stalls);
  return object;
}

Json json_of(const Profile& profile) {
  Json lines = Json::array();
  for (const auto& [number, line] : profile.lines) lines.push_back(json_of(number, line));
  const auto series = [&](Count Activity::* member) {
    Json counts = Json::array();
    for (const Activity& interval : profile.activity) counts.push_back(interval.*member);
    return counts;
  };
  Json object;
  object["of_ptx"] = profile.of_ptx;
  object["lines"] = std::move(lines);
  object["interval"] = profile.interval;
  Json& activity = object["activity"];
  activity["warp_instructions"] = series(&Activity::warp_instructions);
  activity["warp_cycles"] = series(&Activity::warp_cycles);
  activity["l2_sectors"] = series(&Activity::l2_sectors);
  activity["dram_bytes"] = series(&Activity::dram_bytes);
  return object;
}

template <typename T>
Json json_of(const std::optional<T>& value) {
  return value ? json_of(*value) : Json();
}

Json json_of(const config::Changes& changes) {
  Json object = Json::object();
  for (const auto& [key, value] : changes)
    object[key] = std::visit([](const auto& held) { return Json(held); }, value);
  return object;
}

template <typename T>
constexpr bool is_timed = std::is_same_v<T, Breakdown> || std::is_same_v<T, Shares>;
template <typename T>
constexpr bool is_timed<Maybe<T>> = !std::is_same_v<T, std::string>;

}  // namespace

std::string to_json(const LaunchStats& stats) {
  Json::object_t fields;
#define FIELD(type, name, unit, help) +1  // NOLINT(bugprone-macro-parentheses)
  fields.reserve(0
#include "stats/fields.def"
  );
#undef FIELD
#define FIELD(type, name, unit, help) fields.emplace_back(#name, json_of(stats.name));
#include "stats/fields.def"
#undef FIELD
  return Json(std::move(fields)).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string reference_markdown() {
  std::string text = "| Field | Unit | Timed | Meaning |\n|---|---|---|---|\n";
#define FIELD(type, name, unit, help) \
  text += fmt::format("| `{}` | {} | {} | {} |\n", #name, unit, is_timed<type> ? "yes" : "", help);
#include "stats/fields.def"
#undef FIELD
  return text + "\n";
}

}  // namespace warpsim::stats
