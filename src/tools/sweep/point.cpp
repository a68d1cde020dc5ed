// One point's folder: what defines the point, and how its run ended.
#include "sweep/point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "config/digest.hpp"
#include "config/text.hpp"

namespace warpsim::sweep {
namespace {

constexpr const char* configuration_file = "config.toml";
constexpr const char* inputs_file = "inputs.txt";
constexpr const char* status_file = "status.tsv";
constexpr const char* status_heading = "warpsim point 1";
constexpr const char* variables_file = "variables.tsv";
constexpr const char* variables_heading = "warpsim variables 1";

/// A field of a record has no control characters, and no blank at its end.
std::string encoded(const std::string& path) {
  std::string text;
  for (const char& letter : path) {
    const bool is_plain =
        std::iscntrl(letter & 0xff) == 0 && letter != '%' && (letter != ' ' || &letter != &path.back());
    text += is_plain ? std::string(1, letter) : fmt::format("%{:02x}", letter);
  }
  return text;
}

std::string decoded(std::string text) {
  for (auto at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1))
    text.replace(at, 3, 1, static_cast<char>(std::strtoul(text.substr(at + 1, 2).c_str(), nullptr, 16)));
  return text;
}

constexpr std::pair<const char*, Stamps Outcome::*> stamp_records[] = {
    {"input", &Outcome::inputs}, {"listing", &Outcome::listings}, {"output", &Outcome::outputs}};

}  // namespace

void Point::define(const std::string& configuration, const std::string& script_text,
                   const Words& inputs) const {
  create_directories(folder_);
  const auto update = [](const Path& path, const std::string& text) {
    if (contents(path) != text) replace_file(path, text);
  };
  update(folder_ / configuration_file, configuration);
  update(script(), script_text);
  update(folder_ / inputs_file, fmt::format("{}\n", fmt::join(std::set(inputs.begin(), inputs.end()), "\n")));
}

void Point::copy_definition(const Point& to) const {
  to.define(contents(folder_ / configuration_file), contents(script()), inputs());
  to.set_variables(variables());
}

// The list of inputs is left out: an argument that names an output is on it only from the second time.
std::string Point::version() const {
  return config::digest(contents(folder_ / configuration_file) + contents(script()));
}

Words Point::inputs() const { return config::split(contents(folder_ / inputs_file), '\n'); }

Stamps Point::variables() const {
  Stamps stamps;
  for (const Words& record : read_records(folder_ / variables_file, variables_heading))
    stamps[record.front()] = record.back();
  return stamps;
}

void Point::set_variables(const Stamps& variables) const {
  std::vector<Words> records;
  for (const auto& [name, stamp] : variables) records.push_back({name, stamp});
  write_records(folder_ / variables_file, variables_heading, records);
}

Outcome Point::outcome() const {
  Outcome outcome;
  bool is_current = false;
  for (const Words& record : read_records(folder_ / status_file, status_heading)) {
    const std::string& name = record.front();
    if (name == "version") is_current = record.back() == version();
    if (name == "state") outcome.state = record.back();
    if (name == "detail") outcome.detail = record.back();
    if (name == "time_limit") outcome.time_limit = std::strtod(record.back().c_str(), nullptr);
    if (name == "host") outcome.host = record.back();
    if (name == "started") outcome.started = std::strtoll(record.back().c_str(), nullptr, 10);
    if (name == "statistics_bytes")
      outcome.statistics_bytes = std::strtoull(record.back().c_str(), nullptr, 10);
    for (const auto& [kind, stamps] : stamp_records) {
      if (name == kind && record.size() == 3) (outcome.*stamps)[decoded(record[2])] = record[1];
    }
  }
  std::error_code error;
  if (outcome.statistics_bytes > 0 && (file_size(statistics(), error) != outcome.statistics_bytes || error))
    return {};
  return is_current ? outcome : Outcome{};
}

void Point::record(const Outcome& outcome, const std::string& version_run) const {
  std::vector<Words> records{{"state", outcome.state},
                             {"detail", outcome.detail},
                             {"version", version_run},
                             {"time_limit", fmt::format("{}", outcome.time_limit)},
                             {"host", outcome.host},
                             {"started", fmt::to_string(outcome.started)},
                             {"statistics_bytes", fmt::to_string(outcome.statistics_bytes)}};
  for (const auto& [kind, stamps] : stamp_records) {
    for (const auto& [path, stamp] : outcome.*stamps) records.push_back({kind, stamp, encoded(path)});
  }
  write_records(folder_ / status_file, status_heading, records);
}

void Point::forget_outcome() const { remove(folder_ / status_file); }

void Point::clear() const {
  const Path kept[] = {folder_ / configuration_file, folder_ / inputs_file, folder_ / variables_file,
                       script(), lock()};
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (std::ranges::count(kept, entry.path()) == 0) remove_all(entry);
  }
}

}  // namespace warpsim::sweep
