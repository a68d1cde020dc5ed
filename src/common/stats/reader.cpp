// Expands fields.def into a reader of its JSON. A field that is missing or null keeps its default.
#include "stats/reader.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

namespace warpsim::stats {
namespace {

using Parsed = nlohmann::ordered_json;

template <typename T>
void read_member(const Parsed& object, const char* name, T& into);

template <typename T>
void read_value(const Parsed& json, T& into) {
  json.get_to(into);
}

void read_value(const Parsed& json, CounterValue& into) { json.get_to(into.value); }

void read_value(const Parsed& json, SharedText& into) {
  into = std::make_shared<const std::string>(json.get<std::string>());
}

void read_value(const Parsed&, SharedCode&) {}

void read_value(const Parsed& json, config::Value& into) {
  if (json.is_string()) {
    into = json.get<std::string>();
  } else if (json.is_boolean()) {
    into = json.get<bool>();
  } else if (json.is_number_unsigned()) {
    into = json.get<std::uint64_t>();
  } else {
    into = json.get<double>();
  }
}

template <typename T>
void read_value(const Parsed& json, std::vector<std::pair<std::string, T>>& into) {
  for (const auto& [name, value] : json.get_ref<const Parsed::object_t&>())
    read_value(value, into.emplace_back(name, T{}).second);
}

void read_value(const Parsed& json, Estimate& into) {
  json.at("method").get_to(into.method);
  json.at("low").get_to(into.low);
  json.at("high").get_to(into.high);
}

void read_value(const Parsed& json, Profile& into) {
  read_member(json, "of_ptx", into.of_ptx);
  read_member(json, "interval", into.interval);
  for (const Parsed& object : json.at("lines")) {
    LineProfile& line = into.lines[object.at("line").get<unsigned>()];
    for (const auto& [name, count] : line_counts) read_member(object, name, line.*count);
    read_member(object, "stalls", line.stalls);
  }
  for (const auto& [name, count] : activity_counts) {
    const Parsed& series = json.at("activity").at(name);
    into.activity.resize(series.size());
    for (std::size_t i = 0; i < series.size(); ++i) series.at(i).get_to(into.activity[i].*count);
  }
}

template <typename T>
void read_value(const Parsed& json, std::optional<T>& into) {
  read_value(json, into.emplace());
}

template <typename T>
void read_member(const Parsed& object, const char* name, T& into) {
  const auto found = object.find(name);
  if (found != object.end() && !found->is_null()) read_value(*found, into);
}

config::Error not_statistics(const std::string& origin) {
  return config::Error(origin + ": expected a launch's statistics, as `warpsim run --stats` writes them");
}

LaunchStats launch_from(const Parsed& json, const std::string& origin) {
  if (!json.contains("schema") || !json.contains("kernel")) throw not_statistics(origin);
  if (json["schema"] != schema_version) {
    throw config::Error(fmt::format("{}: this version of warpsim reads only statistics of schema {}", origin,
                                    schema_version));
  }
  LaunchStats stats;
  try {
#define FIELD(type, name, unit, help) read_member(json, #name, stats.name);
#include "stats/fields.def"
#undef FIELD
  } catch (const Parsed::exception& error) {
    throw config::Error(fmt::format("{}: {}", origin, error.what()));
  }
  return stats;
}

/// Gives up early on a file that is something else, such as one that never ends.
bool read_line(std::istream& file, std::string& line, const std::string& origin) {
  constexpr std::size_t max_mib = 256, piece = 1 << 13;
  line.clear();
  while (true) {
    const std::size_t size = line.size();
    line.resize(size + piece);
    const bool has_newline = file.getline(&line[size], piece).good();
    line.resize(size + file.gcount() - has_newline);
    if (has_newline || file.eof() || file.bad() || line.empty()) return has_newline || !line.empty();
    file.clear();
    if (line.find('{') > 3 || line.size() > max_mib << 20U) throw not_statistics(origin);
  }
}

}  // namespace

std::size_t read_launches(const std::filesystem::path& path, const std::function<void(LaunchStats)>& take) {
  constexpr std::string_view opening = R"({"schema":)";
  std::ifstream file(path, std::ios::binary);
  std::size_t number = 0, cut_short = 0;
  for (std::string whole; file.is_open();) {
    const std::string origin = fmt::format("{}:{}", path.string(), ++number);
    if (!read_line(file, whole, origin)) break;
    std::string_view line = boost::trim_copy(std::string_view(whole));
    if (line.empty()) continue;
    Parsed json = Parsed::parse(line, nullptr, false);
    if (json.is_discarded() && (line.starts_with(opening) || opening.starts_with(line))) {
      ++cut_short;
      // Another process may have appended its line to the stump.
      line.remove_prefix(line.starts_with(opening) ? line.rfind(opening) : 0);
      json = Parsed::parse(line, nullptr, false);
      if (json.is_discarded()) continue;
    }
    take(launch_from(json, origin));
  }
  if (!file.is_open() || file.bad())
    throw config::Error(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  return cut_short;
}

}  // namespace warpsim::stats
