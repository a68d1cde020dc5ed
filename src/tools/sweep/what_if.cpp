#include "sweep/what_if.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sweep/point.hpp"
#include "totals/limits.hpp"
#include "totals/run.hpp"
#include "totals/text.hpp"

namespace warpsim::sweep {
namespace {

bool can_be_lifted(const Study& study, const config::Key& key) {
  if (study.varies(key.name)) return false;
  // An ideal cache needs the cache.
  const std::string cache = std::string(key.short_name()) + ".enabled";
  const config::Key* is_enabled = config::find_key(cache);
  if (is_enabled != nullptr && study.varies(cache)) return false;
  Words overrides;
  std::ranges::copy_if(study.overrides, std::back_inserter(overrides), [&](const std::string& one) {
    return one.starts_with(key.name) || one.starts_with(cache);
  });
  return std::ranges::all_of(study.gpus.empty() ? Words{config::default_preset} : study.gpus,
                             [&](const auto& name) {
                               const config::Config gpu = config::load(name, overrides);
                               return !std::get<bool>(key.get(gpu)) &&
                                      (is_enabled == nullptr || std::get<bool>(is_enabled->get(gpu)));
                             });
}

/// Each variant's cycles by its label, with the whole run's last. None unless the point succeeded.
stats::Breakdown cycles_at(const Point& point) {
  stats::Breakdown cycles;
  if (!point.outcome().is_ok() || !exists(point.statistics())) return cycles;
  const totals::Run run = totals::read_run(point.statistics());
  for (const totals::Kernel& kernel : run.kernels) {
    if (kernel.variant.sum.cycles > 0) cycles.emplace_back(kernel.label, kernel.variant.sum.cycles);
  }
  if (cycles.size() > 1) cycles.emplace_back("(total)", run.total().variant.sum.cycles);
  return cycles;
}

std::string what_if_table(const Grid& grid, const Path& folder, std::size_t base) {
  constexpr std::size_t max_rows = 20;
  constexpr double worthwhile = 1.02;
  const Words& keys = grid.axes.back().labels;
  std::vector<stats::Breakdown> cycles;
  cycles.reserve(keys.size());
  for (std::size_t limit = 0; limit < keys.size(); ++limit)
    cycles.push_back(cycles_at(Point(folder / grid.folder(base + limit))));
  stats::Breakdown& rows = cycles[0];
  if (rows.empty()) return "";
  if (rows.size() > max_rows) rows.erase(rows.begin() + max_rows - 1, rows.end() - 1);
  totals::Table table{{"kernel", "cycles"}};
  table[0].insert(table[0].end(), keys.begin() + 1, keys.end());
  std::string sentences;
  for (const auto& [label, own] : rows) {
    Words& row = table.emplace_back(Words{label, std::to_string(own)});
    std::pair<double, std::size_t> best{worthwhile, 0};
    for (std::size_t limit = 1; limit < keys.size(); ++limit) {
      const double gain = stats::ratio(own, stats::figure(cycles[limit], label));
      row.push_back(gain > 0 ? fmt::format("{:.2f}", gain) : "-");
      best = std::max(best, {gain, limit});
    }
    const std::string subject = label == "(total)" ? "The whole" : totals::printable(label);
    sentences += best.second == 0 ? fmt::format("  {} gains nothing from any one of these.\n", subject)
                                  : fmt::format("  {} would run at most {:.2f}x as fast {}.\n", subject,
                                                best.first, totals::limit_of(keys[best.second]).words);
  }
  return fmt::format("warpsim: speed-ups of {} in cycles, with one limit lifted at a time\n{}{}",
                     grid.axes[0].labels[grid.coordinates(base)[0]], totals::laid_out(table), sentences);
}

}  // namespace

Variation lifted_limits(const Study& study) {
  Variation variation;
  for (const config::Key& key :
       std::ranges::find(config::sections(), "ideal", &config::Section::name)->keys) {
    if (key.kind == config::Kind::flag && can_be_lifted(study, key))
      variation.push_back({key.name, {}, "--what-if"});
  }
  if (variation.empty()) throw config::Error("--what-if: no limit is left to lift");
  for (std::size_t column = 0; column < variation.size(); ++column) {
    variation[column].values.assign(variation.size() + 1, "false");
    variation[column].values[column + 1] = "true";
  }
  return variation;
}

std::string what_if_tables(const Plan& plan, const Path& folder) {
  std::string text;
  for (std::size_t base = plan.grid.baseline(); base < plan.grid.size(); base += plan.gpus.size())
    text += what_if_table(plan.grid, folder, base);
  return text;
}

}  // namespace warpsim::sweep
