// The report: one HTML file that holds its data, its style and its scripts.
#pragma once

#include "totals/run.hpp"

namespace warpsim::report {

/// Gathers what a page's kernels share. So that a browser can still open it, later kernels get less room.
class Page {
 public:
  /// For what the caller will add.
  void reserve(std::size_t bytes) { written_ += bytes; }
  std::string run_json(const totals::Run& run);
  /// `members` are the caller's part of the data.
  std::string html(const std::string& title, const std::string& members) const;

 private:
  std::string kernel_json(totals::Kernel kernel, const totals::Run& run);
  void add_code(const totals::Kernel& kernel, const totals::Run& run);
  /// Counts the text as written, if there is room for it among the profiles.
  bool takes(const std::string& json);

  std::map<std::string, std::string> sources_, codes_, gpus_;  ///< As JSON, by their hashes.
  std::size_t written_ = 0;
};

template <typename Range, typename Write>
std::string comma_list(const Range& range, Write write) {
  std::string text;
  for (const auto& element : range) text.append(text.empty() ? "" : ",").append(write(element));
  return text;
}

std::string run_page(const totals::Run& run, const std::string& title);

/// Of the points that have ended so far. Throws std::runtime_error.
std::string sweep_page(const std::filesystem::path& folder, const std::string& title);

}  // namespace warpsim::report
