// A study, expanded into points and checked.
#include "sweep/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <set>
#include <span>

#include "sweep/baseline.hpp"
#include "sweep/shell.hpp"
#include "sweep/what_if.hpp"

namespace warpsim::sweep {
namespace {

constexpr double max_points = 100'000;

void add_axis(Grid& grid, Axis axis, const std::string& origin) {
  std::set<std::string> seen;
  for (std::string& label : axis.labels) {
    std::ranges::replace_if(label, [](unsigned char letter) { return letter < ' '; }, ' ');
    label = boost::trim_copy(label);
    if (label.empty()) throw config::Error(fmt::format("{}: an {} has no name", origin, axis.name));
    if (!seen.insert(label).second)
      throw config::Error(fmt::format("{}: {} is {} twice", origin, axis.name, label));
  }
  grid.axes.push_back(std::move(axis));
}

Axis axis_of(const Variation& variation) {
  const Column& first = variation.front();
  Axis axis{first.key, first.values};
  for (const Column& column : std::span(variation).subspan(1)) {
    if (column.values.size() != first.values.size()) {
      throw config::Error(fmt::format("{}: {} has {} values, but it moves together with {}, which has {}",
                                      column.origin, column.key, column.values.size(), first.key,
                                      first.values.size()));
    }
    axis.name += fmt::format("+{}", column.key);
    for (std::size_t i = 0; i < axis.labels.size(); ++i)
      axis.labels[i] += fmt::format("+{}", column.values[i]);
  }
  return axis;
}

Axis limits_axis(const Variation& variation) {
  Axis axis{what_if_axis, {"none"}};
  for (const Column& column : variation) axis.labels.push_back(column.key);
  return axis;
}

/// By their own names, or by their paths if two have one name.
Axis gpus_axis(const Words& gpus) {
  Axis axis{gpu_axis};
  for (const std::string& gpu : gpus) axis.labels.push_back(config::load(gpu).name);
  if (std::set(axis.labels.begin(), axis.labels.end()).size() < gpus.size()) axis.labels = gpus;
  return axis;
}

bool is_variable_name(const std::string& name) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return std::ranges::all_of(name, fits) && std::isdigit(name[0] & 0xff) == 0;
}

/// Checks what can be checked before it runs, and lists all that its results depend on.
Application resolve(Application application) {
  const auto refuse = [&](const std::string& what) { return config::Error(application.name + ": " + what); };
  std::error_code ignored;
  const Path& directory = application.directory;
  if (!is_directory(directory, ignored)) throw refuse("there is no folder " + directory.string());
  for (const auto& [name, value] : application.environment) {
    if (!is_variable_name(name)) throw refuse(name + " can't be the name of a variable");
    if (name == "WARPSIM_GPU" || name == "WARPSIM_MODE" || name == "WARPSIM_STATS" ||
        name == "WARPSIM_STATS_FORMAT" || name == "WARPSIM_PLUGINS")
      throw refuse(name + " is set by the sweep, for all its applications");
  }
  for (std::string& input : application.inputs) {
    input = directory / input;
    if (!exists(Path(input), ignored)) throw refuse("there is no input " + input);
  }

  const auto own_path = application.environment.find("PATH");
  const char* search_path =
      own_path != application.environment.end() ? own_path->second.c_str() : std::getenv("PATH");
  const std::string& name = application.command.front();
  const Path program = find_program(name, directory, search_path != nullptr ? search_path : "");
  if (program.empty()) {
    const bool is_here = !find_program(name, directory, ".").empty();
    throw config::Error(
        fmt::format("{}: no such program{}", name, is_here ? "; did you mean ./" + name + "?" : ""));
  }
  application.inputs.push_back(program);
  for (const std::string& word : std::span(application.command).subspan(1)) {
    for (const std::string& candidate : {word, word.substr(word.find('=') + 1)}) {
      if (is_regular_file(directory / candidate, ignored))
        application.inputs.push_back(directory / candidate);
    }
  }
  return application;
}

config::Config gpu_at(const Study& study, const Grid& grid, std::size_t point) {
  const auto places = grid.coordinates(point);
  const std::size_t first_key = places.size() - study.variations.size();
  Words overrides = study.overrides;
  for (std::size_t i = 0; i < study.variations.size(); ++i) {
    for (const Column& column : study.variations[i])
      overrides.push_back(column.key + "=" + column.values[places[first_key + i]]);
  }
  return config::load(
      study.gpus.empty() ? config::default_preset : study.gpus[study.gpus.size() > 1 ? places[1] : 0],
      overrides);
}

}  // namespace

Plan make_plan(Study study) {
  if (study.what_if) study.variations.push_back(lifted_limits(study));
  Plan plan;
  Axis names{app_axis};
  for (const Application& application : study.applications) {
    plan.applications.push_back(resolve(application));
    names.labels.push_back(application.name);
  }
  add_axis(plan.grid, names, "each application needs its own name");
  if (study.gpus.size() > 1) add_axis(plan.grid, gpus_axis(study.gpus), "the list of GPUs");
  auto points = static_cast<double>(plan.grid.size());
  for (const Variation& variation : study.variations) {
    for (const Column& column : variation) {
      if (std::ranges::count(plan.varied_keys, column.key) != 0)
        throw config::Error(fmt::format("{}: {} is already varied", column.origin, column.key));
      plan.varied_keys.push_back(column.key);
    }
    const bool is_what_if = study.what_if && &variation == &study.variations.back();
    add_axis(plan.grid, is_what_if ? limits_axis(variation) : axis_of(variation), variation.front().origin);
    points *= static_cast<double>(variation.front().values.size());
  }
  if (points > max_points)
    throw config::Error(
        fmt::format("the sweep has {:.0f} points, and the limit is {:.0f}", points, max_points));
  choose_baselines(study, plan.grid);

  for (std::size_t point = 0; point < plan.grid.size() / names.labels.size(); ++point) {
    try {
      plan.gpus.push_back(gpu_at(study, plan.grid, point));
    } catch (const config::Error& error) {
      throw config::Error(fmt::format("nothing was run, because the point {} is not valid: {}",
                                      plan.grid.describe(point), error.what()));
    }
  }
  return plan;
}

}  // namespace warpsim::sweep
