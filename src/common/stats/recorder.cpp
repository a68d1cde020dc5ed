// Appends each launch's line to the statistics file.
#include "stats/recorder.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace warpsim::stats {

Recorder::Recorder(const config::Settings& settings) : settings_(settings) {
  if (settings.stats_path.empty()) return;
  config_hash_ = config::fingerprint(settings.gpu);
  config_changes_ = config::differences(settings.gpu, config::load(settings.gpu.preset));
  file_.emplace(settings.stats_path);
}

void Recorder::record(LaunchStats stats) {
  const std::lock_guard lock(mutex_);
  stats.launch = launches_++;
  summary_.add(stats);
  any_timed_ |= stats.cycles.has_value();
  if (!file_) return;
  if (settings_.gpgpusim_stats) return append(gpgpusim_lines_.of(stats));
  stats.schema = schema_version;
  stats.version = WARPSIM_VERSION;
  stats.gpu = settings_.gpu.name;
  stats.config_hash = config_hash_;
  stats.config_preset = settings_.gpu.preset;
  stats.config_changes = config_changes_;
  stats.plugins = settings_.plugins;
  if (stats.mode.empty()) stats.mode = config::name_of(settings_.mode);
  trim_profile(stats);
  append(to_json(stats) + "\n");
}

void Recorder::trim_profile(LaunchStats& stats) {
  constexpr std::size_t max_intervals = 96;
  if (!settings_.profile) stats.profile.reset();
  if (stats.profile) stats.profile->coarsen(max_intervals);
  const SharedCode whole = std::exchange(stats.code, nullptr);
  if (!stats.profile || !whole) return;
  stats.source_hash = whole->files[0].hash;
  if (!written_.insert(stats.code_hash).second) return;
  Code code = *whole;
  for (SourceFile& file : code.files) {
    if (!written_.insert(file.hash).second) file.text = nullptr;
  }
  stats.source = std::exchange(code.files[0].text, nullptr);
  stats.code = std::make_shared<const Code>(std::move(code));
}

void Recorder::append(std::string line) {
  if (file_->append(std::move(line)) || unwritten_++ > 0) return;
  print_to_standard_error(
      fmt::format("warpsim: can't write statistics to {}: {}\n", settings_.stats_path, std::strerror(errno)));
  report_loss();
}

void Recorder::conclude() {
  print_to_standard_error(summary());
  const std::lock_guard lock(mutex_);
  if (file_ && settings_.gpgpusim_stats && launches_ > 0 && unwritten_ == 0)
    file_->append(GpgpusimLines::ending);
}

std::string Recorder::summary() const {
  const std::lock_guard lock(mutex_);
  std::string text = summary_.table(
      fmt::format("warpsim: {}, {} mode", settings_.gpu.name, config::name_of(settings_.mode)));
  if (!settings_.timed_launches.empty() && launches_ > 0 && !any_timed_)
    text += fmt::format("  --timed-launches {} matched none of these launches\n", settings_.timed_launches);
  if (unwritten_ > 0)
    text += fmt::format("  {} of these launches are missing from {}\n", unwritten_, settings_.stats_path);
  return text;
}

}  // namespace warpsim::stats
