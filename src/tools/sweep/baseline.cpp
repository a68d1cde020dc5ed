#include "sweep/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "config/presets.hpp"
#include "config/text.hpp"
#include "config/values.hpp"
#include "sweep/point.hpp"
#include "totals/run.hpp"

namespace warpsim::sweep {
namespace {

constexpr const char* as_asked = "as asked";
constexpr const char* first_value = "the first value";
constexpr const char* presets_own = "the preset's own";

/// The first row in which each column has what `wanted` gives for its key, or anything if that is empty.
template <typename Wanted>
std::optional<std::size_t> row_with(const Variation& variation, Wanted wanted) {
  for (std::size_t row = 0; row < variation[0].values.size(); ++row) {
    const auto fits = [&](const Column& one) {
      return wanted(one.key).empty() || wanted(one.key) == one.values[row];
    };
    if (std::ranges::all_of(variation, fits)) return row;
  }
  return std::nullopt;
}

std::string value_in(const config::Config& gpu, const std::string& name) {
  const config::Key& key = *config::find_key(name);
  return config::format_value(key, key.get(gpu));
}

void choose_gpu(const Study& study, Axis& axis) {
  axis.reason = first_value;
  const auto asked = study.baseline.find(gpu_axis);
  if (asked == study.baseline.end()) return;
  const std::string& name = asked->second.values[0];
  for (axis.baseline = 0; axis.baseline < axis.labels.size(); ++axis.baseline) {
    const std::string& gpu = study.gpus[axis.baseline];
    axis.reason = as_asked;
    if (boost::iequals(name, axis.labels[axis.baseline]) || name == gpu || gpu.ends_with("/" + name)) return;
  }
  throw config::Error(fmt::format("{}: the sweep has no GPU {}, only {}", asked->second.origin, name,
                                  fmt::join(axis.labels, ", ")));
}

void choose_row(const Study& study, const Variation& variation, const std::string& gpu, Axis& axis) {
  const auto asked_of = [&](const std::string& key) {
    return study.baseline.contains(key) ? study.baseline.at(key).values[0] : "";
  };
  for (const Column& column : variation) {
    if (asked_of(column.key).empty()) continue;
    const auto row = row_with(variation, asked_of);
    if (!row) {
      throw config::Error(fmt::format("{}: the sweep has no point with {}={}. Its values of {} are {}",
                                      study.baseline.at(column.key).origin, column.key, asked_of(column.key),
                                      axis.name, fmt::join(axis.labels, ", ")));
    }
    axis.baseline = *row;
    axis.reason = as_asked;
    return;
  }
  const config::Config own = config::load(gpu);
  const auto row = row_with(variation, [&](const std::string& key) { return value_in(own, key); });
  axis.baseline = row.value_or(0);
  axis.reason = !row                                             ? first_value
                : config::preset_text(boost::to_lower_copy(gpu)) ? presets_own
                                                                 : "the file's own";
}

}  // namespace

void choose_baselines(const Study& study, Grid& grid) {
  for (const auto& [key, asked] : study.baseline) {
    if (key == gpu_axis ? study.gpus.size() < 2 : !study.varies(key))
      throw config::Error(fmt::format("{}: {} is not varied, so it has no baseline", asked.origin, key));
  }
  std::string gpu = study.gpus.empty() ? config::default_preset : study.gpus[0];
  if (study.gpus.size() > 1) {
    choose_gpu(study, grid.axes[1]);
    gpu = study.gpus[grid.axes[1].baseline];
  }
  Axis* axis = &grid.axes.back() + 1 - study.variations.size();
  for (const Variation& variation : study.variations) choose_row(study, variation, gpu, *axis++);
  if (study.what_if) grid.axes.back().reason = "the GPU as it is";
}

void infer_baselines(Grid& grid, const Path& folder) {
  std::optional<config::Config> preset;
  for (std::size_t index = 0; index < grid.size() && !preset; ++index) {
    const Point point(folder / grid.folder(index));
    if (!point.outcome().is_ok()) continue;
    const totals::Run run = totals::read_run(point.statistics());
    if (!run.kernels.empty()) preset = totals::gpu_of({.config_preset = run.kernels[0].total.config_preset});
  }
  for (Axis& axis : grid.axes) {
    Words values;
    for (const std::string& key : config::split(axis.name, '+'))
      values.push_back(preset && config::find_key(key) != nullptr ? value_in(*preset, key) : "");
    const auto own = std::ranges::find(axis.labels, fmt::to_string(fmt::join(values, "+")));
    axis.baseline = own == axis.labels.end() ? 0 : own - axis.labels.begin();
    axis.reason = own == axis.labels.end() ? first_value : presets_own;
  }
}

std::string describe_baseline(const Grid& grid) {
  Words parts;
  bool is_arbitrary = false;
  for (const Axis& axis : grid.axes) {
    if (axis.name == app_axis || axis.labels.size() < 2) continue;
    parts.push_back(fmt::format("{}={} ({})", axis.name, axis.labels[axis.baseline], axis.reason));
    is_arbitrary |= axis.reason == first_value;
  }
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     is_arbitrary ? ". --baseline KEY=VALUE chooses another" : "");
}

}  // namespace warpsim::sweep
