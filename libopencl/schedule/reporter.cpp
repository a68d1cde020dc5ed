// Writes to the application's standard streams and to the recorder.
#include "opencl/schedule/reporter.hpp"

#include <cstdio>

namespace warpsim::opencl {
namespace {

constexpr std::size_t kMaxWarnings = 100;

void log_findings(const device::Completion& completion, const std::string& path) {
  if (completion.warnings.empty() && !completion.fault) return;
  std::FILE* log = std::fopen(path.c_str(), "ae");
  if (log == nullptr) return print_message("can't add the findings to " + path);
  for (const auto& warning : completion.warnings) std::fprintf(log, "%s\n", warning.c_str());
  if (completion.fault) std::fprintf(log, "%s\n", completion.fault->c_str());
  std::fclose(log);
}

}  // namespace

void print_message(const std::string& message) { std::fprintf(stderr, "warpsim: %s\n", message.c_str()); }

void Reporter::warn(const std::string& message) {
  if (warned_.size() == kMaxWarnings || !warned_.insert(message).second) return;
  print_message(message);
  if (warned_.size() == kMaxWarnings) print_message("further warnings are not shown");
}

void Reporter::launch_ended(device::Completion completion, unsigned device) {
  --outstanding_;
  progress_.clear();
  if (!completion.output.empty()) {
    std::fwrite(completion.output.data(), 1, completion.output.size(), stdout);
    std::fflush(stdout);
  }
  for (const auto& warning : completion.warnings) warn(warning);
  if (completion.fault) warn(*completion.fault);
  if (settings_.check && !settings_.check_log.empty()) log_findings(completion, settings_.check_log);
  completion.stats.device = device;
  try {
    if (!recorder_) recorder_.emplace(settings_);
    recorder_->record(std::move(completion.stats));
  } catch (const config::Error& error) {
    warn(error.what());
  }
}

void Reporter::print_summary() {
  if (recorder_) std::fputs(recorder_->summary().c_str(), stderr);
  if (outstanding_ > 0) {
    print_message("launches that the application never waited for, and that were not simulated: " +
                  std::to_string(outstanding_));
  }
}

void Reporter::after_fork() {
  recorder_.reset();
  outstanding_ = 0;
}

}  // namespace warpsim::opencl
