// Gathers the points' statistics into one table.
#include "sweep/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "config/values.hpp"
#include "stats/reader.hpp"
#include "sweep/point.hpp"
#include "sweep/shell.hpp"

namespace warpsim::sweep {
namespace {

using Row = std::vector<stats::Cell>;

Row point_cells(const Plan& plan, std::size_t point, const Outcome& outcome) {
  const Row varied = varied_cells(plan, point);
  Row row{{"point", plan.grid.folder(point).filename(), true},
          {app_axis, plan.grid.axes[0].labels[plan.grid.coordinates(point)[0]], true}};
  if (varied.empty() || varied[0].column != gpu_axis) row.push_back({gpu_axis, plan.gpu(point).name, true});
  row.insert(row.end(), varied.begin(), varied.end());
  row.push_back({"status", outcome.state, true});
  row.push_back({"status_detail", outcome.is_ok() ? "" : outcome.detail, true});
  row.push_back({"command", shell_line(plan.application(point).command), true});
  return row;
}

/// A point's own cell comes before a statistic of the same name.
void for_each_row(const Plan& plan, const Path& folder, const std::function<void(const Row&)>& take) {
  for (std::size_t index = 0; index < plan.grid.size(); ++index) {
    const Point point(folder / plan.grid.folder(index));
    const Outcome outcome = point.outcome();
    const Row common = point_cells(plan, index, outcome);
    bool has_launches = false;
    try {
      if (!outcome.is_missing() && exists(point.statistics())) {
        stats::read_launches(point.statistics(), [&](stats::LaunchStats launch) {
          Row row = stats::to_cells(std::move(launch));
          row.insert(row.begin(), common.begin(), common.end());
          take(row);
          has_launches = true;
        });
      }
    } catch (const config::Error&) {
      if (outcome.is_ok()) throw;  // The row of any other says that it failed.
    }
    if (!has_launches) take(common);
  }
}

}  // namespace

std::vector<stats::Cell> varied_cells(const Plan& plan, std::size_t point) {
  const auto places = plan.grid.coordinates(point);
  Row row;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Axis& axis = plan.grid.axes[i];
    if (axis.name == gpu_axis || axis.name == what_if_axis)
      row.push_back({axis.name, axis.labels[places[i]], true});
  }
  for (const std::string& key : plan.varied_keys)
    row.push_back({key, config::plain_text(config::find_key(key)->get(plan.gpu(point)))});
  return row;
}

std::string csv_text(std::string text) {
  const auto first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\r") == first) text.insert(0, 1, '\'');
  // Where the list separator is a semicolon, a spreadsheet would start a cell after one.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

void write_results(const Plan& plan, const Path& folder, std::ostream& csv) {
  Words header;
  std::map<std::string, std::size_t> places;
  const auto add_columns = [&](const Row& row) {
    for (const stats::Cell& cell : row) {
      if (places.emplace(cell.column, header.size()).second) header.push_back(csv_text(cell.column));
    }
  };
  add_columns(point_cells(plan, 0, {}));
  add_columns(stats::to_cells({}));
  for_each_row(plan, folder, add_columns);
  csv << fmt::format("{}\n", fmt::join(header, ","));
  for_each_row(plan, folder, [&](const Row& row) {
    Words fields(header.size());
    for (const stats::Cell& cell : row) {
      const auto place = places.find(cell.column);
      if (place != places.end() && fields[place->second].empty())
        fields[place->second] = cell.is_text ? csv_text(cell.value) : cell.value;
    }
    // So that the bounds of a sum are the sums of the bounds.
    for (const char* bound : {"estimate.low", "estimate.high"}) {
      if (places.contains(bound) && fields[places[bound]].empty())
        fields[places[bound]] = fields[places["cycles"]];
    }
    csv << fmt::format("{}\n", fmt::join(fields, ","));
  });
}

}  // namespace warpsim::sweep
