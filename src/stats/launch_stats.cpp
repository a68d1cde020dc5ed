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
Json json_of(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Breakdown& counts) {
  Json object;
  for (const auto& [name, count] : counts) object[name] = count;
  return object;
}

Json json_of(const config::Changes& changes) {
  Json object = Json::object();
  for (const auto& [key, value] : changes)
    object[key] = std::visit([](const auto& held) { return Json(held); }, value);
  return object;
}

template <typename T>
constexpr bool is_timed = std::is_same_v<T, Breakdown>;
template <typename T>
constexpr bool is_timed<Maybe<T>> = std::is_arithmetic_v<T>;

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
