#include "totals/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "config/presets.hpp"
#include "config/values.hpp"
#include "stats/reader.hpp"
#include "totals/text.hpp"

namespace warpsim::totals {
namespace {

using stats::LaunchStats;

stats::Traits setting_of(const LaunchStats& launch) {
  stats::Traits setting{"gpu=" + launch.gpu, "mode=" + launch.mode};
  for (const auto& [key, value] : launch.config_changes)
    setting.push_back(key + "=" + config::plain_text(value));
  for (const auto& [plugin, digest] : launch.plugins)
    setting.push_back(fmt::format("{}={:.8}", plugin, digest));
  return setting;
}

void keep_texts(Run& run, LaunchStats& launch) {
  if (launch.source) run.sources[launch.source_hash] = std::move(launch.source);
  if (!launch.code) return;
  for (const stats::SourceFile& file : launch.code->files) {
    if (file.text) run.sources[file.hash] = file.text;
  }
  run.codes[launch.code_hash] = std::move(launch.code);
}

/// Takes the kernels in the order of their first launches.
void label_and_rank(Run& run) {
  std::vector<std::size_t> order(run.kernels.size()), ranks(order.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t place) {
    return std::pair(run.kernels[place].total.time_ns, run.kernels[place].total.warp_instructions);
  });
  // Launches that were fast-forwarded are no reason to label those that were timed.
  std::map<std::pair<std::string, bool>, std::vector<std::size_t>> namesakes;
  for (std::size_t place = 0; place < order.size(); ++place) {
    ranks[order[place]] = place;
    const Kernel& kernel = run.kernels[place];
    namesakes[{kernel.total.kernel, kernel.variant.timed > 0}].push_back(place);
  }
  for (const auto& [group, places] : namesakes) {
    const auto& [name, is_timed] = group;
    std::vector<stats::Variant*> variants;
    for (const std::size_t place : places) variants.push_back(&run.kernels[place].variant);
    stats::label_variants(variants);
    for (const std::size_t place : places) {
      std::string& label = run.kernels[place].variant.label;
      label = shortened(label, 400);
      if (!is_timed && namesakes.contains({name, true})) label += label.empty() ? "not timed" : " not timed";
      run.kernels[place].label = label.empty() ? name : fmt::format("{} [{}]", name, label);
    }
    stats::Contest contest = stats::rank_variants(variants);
    for (std::size_t& rival : contest.rivals) rival = ranks[places[rival]];
    if (!contest.rivals.empty()) run.contests.push_back(std::move(contest));
  }
  std::vector<Kernel> sorted;
  sorted.reserve(order.size());
  for (const std::size_t place : order) sorted.push_back(std::move(run.kernels[place]));
  run.kernels = std::move(sorted);
  std::ranges::sort(run.contests, {}, [](const stats::Contest& one) { return std::ranges::min(one.rivals); });
}

}  // namespace

Kernel Run::total() const {
  Kernel sum;
  for (const Kernel& kernel : kernels) sum += kernel;
  return sum;
}

std::vector<Kernel> Run::by_name() const {
  std::vector<Kernel> sums;
  std::map<std::string, std::size_t> places;
  for (const Kernel& kernel : kernels) {
    const auto [place, is_new] = places.emplace(kernel.total.kernel, sums.size());
    if (is_new) sums.emplace_back();
    (sums[place->second] += kernel).label = kernel.total.kernel;
  }
  std::ranges::stable_sort(sums, std::greater(), [](const Kernel& kernel) { return kernel.total.time_ns; });
  return sums;
}

const stats::Code* Run::code_of(const Kernel& kernel) const {
  const auto found = codes.find(kernel.total.code_hash);
  return found == codes.end() ? nullptr : found->second.get();
}

Run read_run(const std::filesystem::path& file) {
  Run run;
  std::unordered_map<std::string, std::size_t> places;
  Count launches = 0;
  run.lines_cut_short = stats::read_launches(file, [&](LaunchStats launch) {
    keep_texts(run, launch);
    for (std::string* text : {&launch.kernel, &launch.gpu}) *text = shortened(std::move(*text));
    launch.build_options = shortened(std::move(launch.build_options), 20'000);
    if (launch.fault) launch.fault = shortened(*launch.fault, 2000);
    std::string identity = fmt::format("{} {} {} {} {}", launch.kernel, launch.cycles ? launch.mode : "-",
                                       launch.gpu, launch.config_hash, stats::variant_key(launch));
    for (const auto& [plugin, digest] : launch.plugins) identity += digest;
    const auto [place, is_new] = places.try_emplace(std::move(identity), run.kernels.size());
    if (is_new) {
      const auto source = run.sources.find(launch.source_hash);
      stats::Variant variant(launch, source == run.sources.end() ? std::string_view() : *source->second);
      variant.setting = setting_of(launch);
      run.kernels.push_back({.variant = std::move(variant)});
    }
    Kernel& kernel = run.kernels[place->second];
    if (kernel.total.source_hash.empty()) kernel.total.source_hash = launch.source_hash;
    kernel.add(std::move(launch), launches++);
  });
  for (Kernel& kernel : run.kernels) {
    const auto gpu = gpu_of(kernel.total);
    kernel.running_ns =
        gpu ? kernel.variant.sum.cycles * 1e3 / gpu->core.clock_mhz : kernel.total.time_ns.value_or(0);
  }
  label_and_rank(run);
  return run;
}

std::optional<config::Config> gpu_of(const LaunchStats& launch) {
  if (!config::preset_text(launch.config_preset)) return std::nullopt;
  static std::map<std::string, config::Config> presets;
  if (!presets.contains(launch.config_preset))
    presets[launch.config_preset] = config::load(launch.config_preset);
  // Set one by one: the rules between keys were those of the version that ran.
  config::Config gpu = presets[launch.config_preset];
  try {
    for (const auto& [name, value] : launch.config_changes) {
      // A plugin's keys and choices are unknown here, and are taken as they stand.
      const config::Key* key = config::find_key(name);
      const std::string text = config::plain_text(value);
      if (key == nullptr) {
        gpu.mechanism_keys[name] = value;
      } else {
        key->set(gpu, key->mechanism ? text : config::parse_value(*key, text, ""));
      }
    }
  } catch (const config::Error&) {
    return std::nullopt;
  }
  return gpu;
}

}  // namespace warpsim::totals
