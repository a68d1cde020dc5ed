// Runs saved launches, each on a new GPU, and checks their outputs. `warpsim replay` has read the options:
// the GPU and the mode come in the environment, and the rest as TOLERANCE SOURCE =BUILD_OPTIONS FOLDER...
// A SOURCE or =BUILD_OPTIONS that wasn't given is empty. With `--samples FOLDER`, it times a sweep's samples.
#include <fmt/core.h>

#include <cstdio>

#include "device/check_log.hpp"
#include "device/device.hpp"
#include "plugins/plugins.hpp"
#include "replay/compare.hpp"
#include "replay/folders.hpp"
#include "replay/samples.hpp"
#include "replay/saved_launch.hpp"
#include "stats/recorder.hpp"
#include "trace/trace.hpp"

namespace warpsim::replay {
namespace {

/// The exit status: the worst of any launch.
enum Verdict : std::uint8_t { same = 0, different = 1, unusable = 2 };

void complain(const std::string& message) { fmt::print(stderr, "warpsim: {}\n", message); }

Verdict check_outputs(const SavedLaunch& saved, double tolerance) {
  const std::string folder = saved.folder().string();
  Verdict verdict = same;
  unsigned checked = 0;
  for (const auto* list : {&saved.manifest().arguments, &saved.manifest().shared}) {
    for (const capture::Item& item : *list) {
      if (!item.written) continue;
      const fs::path path = saved.folder() / item.output_file();
      if (!fs::exists(path)) {
        fmt::print("{}: {} is not checked: there is no {}\n", folder, item.name, item.output_file());
        continue;
      }
      std::string expected(item.size, '\0');
      read_exactly(path, expected.data(), expected.size());
      ++checked;
      if (const auto how = difference(expected, saved.bytes_of(item), item.type, tolerance)) {
        fmt::print("{}: {}: {}\n", folder, item.name, *how);
        verdict = different;
      }
    }
  }
  if (verdict == same) fmt::print("{}: {}\n", folder, checked > 0 ? "outputs match" : "no outputs to check");
  return verdict;
}

class Player {
 public:
  Player(double tolerance, std::optional<Source> source)
      : tolerance_(tolerance), source_(std::move(source)) {}

  Verdict play(const fs::path& folder) {
    try {
      const SavedLaunch saved(folder, source_, settings_.gpu);
      return simulate(saved.launch()) ? check_outputs(saved, tolerance_) : different;
    } catch (const std::bad_alloc&) {
      complain(folder.string() + ": the host has too little memory for it");
    } catch (const std::exception& error) {
      complain(fmt::format("{}: {}", folder.string(), error.what()));
    }
    return unusable;
  }

  void conclude() { recorder_.conclude(); }

 private:
  /// Returns whether the launch ran to its end.
  bool simulate(const device::Launch& launch) {
    stats::ProgressLine progress;
    device::Device gpu(settings_, [&](const std::string& kernel, double done) {
      progress.update(kernel, done);
      return true;
    });
    gpu.start(launch, now_);
    device::Completion completion = gpu.advance().value();
    progress.clear();
    now_ = completion.end;
    fmt::print("{}", completion.output);
    for (const std::string& warning : completion.warnings) complain(warning);
    if (completion.fault) complain(*completion.fault);
    if (!device::log_findings(completion, settings_)) throw std::runtime_error("can't pass on the findings");
    if (!settings_.trace_path.empty()) trace_.add_launch({0, "replay"}, completion);
    recorder_.record(std::move(completion.stats));
    return !completion.fault;
  }

  const config::Settings settings_ = plugins::settings_from_environment();
  double tolerance_;
  std::optional<Source> source_;
  stats::Recorder recorder_{settings_};
  trace::Trace trace_{settings_.trace_path};
  Nanoseconds now_{};
};

Verdict replay_all(const std::vector<std::string>& words) {
  if (words.size() < 4) throw std::runtime_error("this program is started by `warpsim replay`");
  std::optional<Source> source;
  if (!words[1].empty()) source = Source{read_whole(words[1])};
  if (source && !words[2].empty()) source->build_options = words[2].substr(1);
  std::vector<fs::path> launches;
  for (auto word = words.begin() + 3; word != words.end(); ++word) {
    for (const fs::path& launch : find_launches(*word)) launches.push_back(launch);
  }

  Player player(std::stod(words[0]), source);
  Verdict worst = same;
  for (const fs::path& launch : launches) {
    worst = std::max(worst, player.play(launch));
    if (std::fflush(stdout) != 0) throw std::runtime_error("can't write to standard output");
  }
  player.conclude();
  return worst;
}

}  // namespace
}  // namespace warpsim::replay

int main(int count, char** arguments) {
  try {
    if (count == 3 && std::string_view(arguments[1]) == "--samples")
      return warpsim::replay::time_saved_samples(arguments[2]);
    return warpsim::replay::replay_all({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warpsim: %s\n", error.what());
    return warpsim::replay::unusable;
  }
}
