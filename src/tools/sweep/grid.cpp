// The shape of a sweep: a point for each combination of its axes' values.
#include "sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/digest.hpp"

namespace warpsim::sweep {
namespace {

constexpr const char* grid_file = "sweep.tsv";
constexpr const char* grid_heading = "warpsim sweep 1";
constexpr const char* baseline_file = "baseline.tsv";
constexpr const char* baseline_heading = "warpsim baseline 1";

}  // namespace

std::size_t Grid::size() const {
  std::size_t points = 1;
  for (const Axis& axis : axes) points *= axis.labels.size();
  return points;
}

std::vector<std::size_t> Grid::coordinates(std::size_t point) const {
  std::vector<std::size_t> places(axes.size());
  for (std::size_t i = axes.size(); i-- > 0;) {
    places[i] = point % axes[i].labels.size();
    point /= axes[i].labels.size();
  }
  return places;
}

std::string Grid::describe(std::size_t point) const {
  const std::string& application = axes[0].labels[coordinates(point)[0]];
  if (axes.size() == 1) return application;
  return (axes[0].labels.size() > 1 ? application + " " : "") + describe_setting(point);
}

std::string Grid::describe_setting(std::size_t point) const {
  const auto places = coordinates(point);
  Words parts;
  for (std::size_t i = 1; i < axes.size(); ++i)
    parts.push_back(fmt::format("{}={}", axes[i].name, axes[i].labels[places[i]]));
  return fmt::format("{}", fmt::join(parts, " "));
}

std::size_t Grid::baseline() const {
  std::size_t point = 0;
  for (std::size_t i = 1; i < axes.size(); ++i) point = point * axes[i].labels.size() + axes[i].baseline;
  return point;
}

Path Grid::folder(std::size_t point) const {
  constexpr std::size_t max_readable = 100, digits = 10;
  const auto places = coordinates(point);
  std::map<std::string, std::string> by_name;
  for (std::size_t i = 0; i < axes.size(); ++i) by_name[axes[i].name] = axes[i].labels[places[i]];
  std::string readable = by_name[app_axis], exact;
  for (const auto& [name, label] : by_name) {
    if (name != app_axis) readable += fmt::format("-{}", label);
    exact += fmt::format("{}\t{}\n", name, label);
  }
  std::ranges::replace_if(
      readable,
      [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '.'; }, '_');
  if (readable.find_first_of("-.") == 0) readable[0] = '_';
  return fmt::format("points/{:.{}}-{:.{}}", readable, max_readable, config::digest(exact), digits);
}

void Grid::save(const Path& sweep) const {
  std::vector<Words> records, baselines;
  for (const Axis& axis : axes) {
    records.push_back(axis.labels);
    records.back().insert(records.back().begin(), axis.name);
    if (!axis.reason.empty()) baselines.push_back({axis.name, axis.labels[axis.baseline], axis.reason});
  }
  write_records(sweep / grid_file, grid_heading, records);
  write_records(sweep / baseline_file, baseline_heading, baselines);
}

Grid Grid::load(const Path& sweep) {
  Grid grid;
  for (const Words& record : read_records(sweep / grid_file, grid_heading))
    grid.axes.push_back({record.front(), {record.begin() + 1, record.end()}});
  if (grid.axes.empty() || grid.axes[0].name != app_axis || grid.size() == 0)
    throw std::runtime_error(sweep.string() + " doesn't hold a sweep that this version of warpsim can read");
  for (const Words& record : read_records(sweep / baseline_file, baseline_heading)) {
    const auto axis = std::ranges::find(grid.axes, record.front(), &Axis::name);
    if (axis == grid.axes.end() || record.size() < 3 || std::ranges::count(axis->labels, record[1]) == 0)
      continue;
    axis->baseline = std::ranges::find(axis->labels, record[1]) - axis->labels.begin();
    axis->reason = record[2];
  }
  return grid;
}

bool Grid::is_in(const Path& sweep) {
  std::error_code ignored;
  return exists(sweep / grid_file, ignored);
}

}  // namespace warpsim::sweep
