// The parts of a study that the command line and study files share.
#include "sweep/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "config/presets.hpp"
#include "config/text.hpp"
#include "config/values.hpp"
#include "sweep/grid.hpp"

namespace warpsim::sweep {

Column make_column(const std::string& key, const Words& values, const std::string& origin) {
  const config::Key& known = config::key_named(key, origin);
  if (values.empty()) throw config::Error(fmt::format("{}: {} has no values", origin, known.name));
  Column column{known.name, {}, origin};
  for (const std::string& value : values) {
    // A piece such as 024 or 000 is the tail of a number that was written with commas.
    if (&value != values.data() && value.size() >= 3 && value[0] == '0' && std::isdigit(value[1] & 0xff) != 0)
      throw config::Error(fmt::format("{}: commas separate the values of {}, so write numbers without them",
                                      origin, known.name));
    column.values.push_back(config::format_value(known, config::parse_value(known, value, origin)));
  }
  return column;
}

void Study::vary(const std::string& text) {
  const auto equals = text.find('=');
  if (equals == std::string::npos) throw config::Error(fmt::format("--vary {}: expected KEY=A,B,C", text));
  const std::string key = boost::to_lower_copy(boost::trim_copy(text.substr(0, equals)));
  const Words values = config::split(text.substr(equals + 1), ',');
  if (key == gpu_axis && !values.empty()) return set_gpus(values, std::filesystem::current_path());
  const Column column = make_column(key, values, "--vary");
  const auto from_file = std::ranges::find_if(variations, [&](const Variation& variation) {
    return variation.size() == 1 && variation[0].key == column.key && variation[0].origin != column.origin;
  });
  (from_file != variations.end() ? *from_file : variations.emplace_back()) = {column};
}

void Study::set_baseline(const std::string& key, const std::string& value, const std::string& origin) {
  const Column column = boost::to_lower_copy(key) == gpu_axis ? Column{gpu_axis, {value}, origin}
                                                              : make_column(key, {value}, origin);
  baseline[column.key] = column;
}

bool Study::varies(const std::string& key) const {
  return std::ranges::any_of(
      variations, [&](const Variation& one) { return std::ranges::count(one, key, &Column::key) != 0; });
}

void Study::set_gpus(const Words& names, const Path& folder) {
  gpus.clear();
  for (const std::string& name : names) {
    std::error_code ignored;
    const bool is_file = !config::preset_text(boost::to_lower_copy(name)) &&
                         (exists(folder / name, ignored) || name.find_first_of("/.") != std::string::npos);
    gpus.push_back(is_file ? (folder / name).string() : name);
  }
}

double parse_duration(const std::string& text, const std::string& origin) {
  constexpr std::pair<const char*, double> units[] = {{"s sec secs second seconds", 1},
                                                      {"m min mins minute minutes", 60},
                                                      {"h hr hour hours", 3600},
                                                      {"d day days", 86400}};
  constexpr double longest = 366 * 86400;
  const auto refuse = [&] {
    return config::Error(
        fmt::format("{}: expected a time such as 90s, 10min, 2h or 1:30:00, not '{}'", origin, text));
  };
  const Words parts = config::split(boost::to_lower_copy(text), ':');
  // 1:30 could be either of two times.
  if (parts.size() != 1 && parts.size() != 3) throw refuse();
  double seconds = 0;
  for (const std::string& part : parts) {
    double number = 0;
    const auto [rest, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc() || number < 0) throw refuse();
    const std::string_view unit = boost::trim_copy(std::string_view(rest));
    double factor = unit.empty() ? 1 : 0;
    for (const auto& [spellings, length] : units) {
      if (parts.size() == 1 && std::ranges::count(config::split(spellings, ' '), unit) != 0) factor = length;
    }
    if (factor == 0) throw refuse();
    seconds = seconds * 60 + number * factor;
  }
  if (!(seconds > 0 && seconds <= longest)) throw refuse();
  return seconds;
}

}  // namespace warpsim::sweep
