#include "report/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/text.hpp"
#include "totals/text.hpp"

namespace warpsim::report {
namespace {

std::vector<std::string> words_in(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return letter == ',' || letter == '[' || letter == ']'; }, ' ');
  std::vector<std::string> words = config::split(text, ' ');
  for (std::string& word : words) word.erase(0, word.starts_with("-D") ? 2 : 0);
  std::erase(words, "");
  return words;
}

/// All that can be said of it.
std::vector<std::string> words_of(const totals::Run& run, std::size_t place) {
  const totals::Kernel& kernel = run.kernels[place];
  const stats::Variant& variant = kernel.variant;
  std::string text =
      kernel.label + " " + kernel.total.kernel.substr(0, kernel.total.kernel.find_first_of("<("));
  for (const auto* traits :
       {&variant.options, &variant.macros, &variant.local_size, &variant.local_bytes, &variant.setting}) {
    for (const std::string& trait : *traits) text += " " + trait;
  }
  for (const stats::Contest& contest : run.contests) {
    if (contest.rivals.front() == place) text += " fastest";
    if (contest.rivals.back() == place) text += " slowest";
  }
  return words_in(text);
}

}  // namespace

const totals::Kernel& select_kernel(const totals::Run& run, const std::string& words) {
  constexpr std::size_t max_listed = 30;
  const std::vector<std::string> wanted = words_in(words);
  std::vector<const totals::Kernel*> matches, exact;
  for (std::size_t place = 0; place < run.kernels.size(); ++place) {
    const totals::Kernel& kernel = run.kernels[place];
    const std::vector<std::string> known = words_of(run, place);
    if (std::ranges::all_of(wanted, [&](const auto& word) { return std::ranges::count(known, word) != 0; }))
      matches.push_back(&kernel);
    if (wanted == words_in(kernel.label) || wanted == words_in(kernel.variant.label))
      exact.push_back(&kernel);
  }
  if (exact.size() == 1) return *exact[0];
  if (matches.size() == 1) return *matches[0];
  std::string message = fmt::format("'{}' means {} of these:", words, matches.empty() ? "none" : "each");
  for (std::size_t i = 0; i < std::min(matches.empty() ? run.kernels.size() : matches.size(), max_listed);
       ++i)
    message += "\n  " + totals::printable(matches.empty() ? run.kernels[i].label : matches[i]->label);
  throw std::runtime_error(message);
}

}  // namespace warpsim::report
