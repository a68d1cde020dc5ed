// Writes to the application's standard streams and to the recorder.
#include "runtime/reporter.hpp"

#include <cstdio>

#include "clock/control.hpp"
#include "device/check_log.hpp"
#include "support/descriptors.hpp"

namespace warpsim::runtime {
namespace {

constexpr std::size_t kMaxWarnings = 100;

}  // namespace

void print_message(const std::string& message) { print_to_standard_error("warpsim: " + message + "\n"); }

void Reporter::warn(const std::string& message) {
  if (warned_.size() == kMaxWarnings || !warned_.insert(message).second) return;
  print_message(message);
  if (warned_.size() == kMaxWarnings) print_message("further warnings are not shown");
}

void Reporter::launch_ran(const device::Completion& completion) {
  progress_.clear();
  if (!completion.output.empty()) {
    std::fwrite(completion.output.data(), 1, completion.output.size(), stdout);
    std::fflush(stdout);
  }
  for (const auto& warning : completion.warnings) warn(warning);
  if (completion.fault) warn(*completion.fault);
  if (!device::log_findings(completion, settings_)) warn("can't add the findings to " + settings_.check_log);
}

void Reporter::launch_ended(stats::LaunchStats stats, unsigned device) {
  --outstanding_;
  progress_.clear();
  mention_clock();
  stats.device = device;
  try {
    if (!recorder_) recorder_.emplace(settings_);
    recorder_->record(std::move(stats));
  } catch (const config::Error& error) {
    warn(error.what());
  }
}

void Reporter::mention_clock() {
  if (!virtual_clock::was_needed()) return;
  warn(
      "this program reads the host's clock around its waits for the GPU, and so times the simulator. If it "
      "reports "
      "those times or decides by them, run it with --virtual-clock");
}

void Reporter::print_summary() {
  if (recorder_) recorder_->conclude();
  mention_clock();
  if (outstanding_ > 0) {
    print_message("launches that were never flushed or could not end, and that were not simulated: " +
                  std::to_string(outstanding_.load()));
  }
}

void Reporter::after_fork() {
  recorder_.reset();
  outstanding_ = 0;
}

}  // namespace warpsim::runtime
