#include "config/selection.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <optional>

#include "config/config.hpp"
#include "config/text.hpp"

namespace warpsim::config {
namespace {

std::optional<std::uint64_t> launch_number(std::string_view text) {
  text = boost::trim_copy(text);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// `scale` for C++'s `space::scale<float>`.
std::string bare_name(const std::string& kernel) {
  const std::string name = kernel.substr(0, kernel.find_first_of("<( "));
  return name.substr(name.find_last_of(':') + 1);
}

}  // namespace

Selection::Selection(const std::string& list, const std::string& origin) {
  for (std::string item : split(list, ',')) {
    if (boost::to_lower_copy(item) == "all") item = "0-";
    if (item.find_first_of("0123456789") != 0 && item.find_first_of("-*:/ ") == std::string::npos) {
      kernels_.insert(item);
      continue;
    }
    const std::size_t dash = item.find('-');
    const auto first = launch_number(item.substr(0, dash));
    auto last = first;
    if (dash != std::string::npos)
      last = dash + 1 == item.size() ? UINT64_MAX : launch_number(&item[dash + 1]);
    if (!first || !last || *last < *first) {
      throw Error(std::string(origin).append(": '").append(item).append(
          "' is not a kernel's name, a launch's number, a range such as 3-7 or 3-, or 'all'"));
    }
    ranges_.emplace_back(*first, *last);
  }
}

bool Selection::chooses(std::uint64_t launch, const std::string& kernel) {
  if (ranges_.empty() && kernels_.empty()) return seen_.insert(kernel).second;
  return kernels_.contains(kernel) || kernels_.contains(bare_name(kernel)) ||
         std::ranges::any_of(
             ranges_, [&](const auto& range) { return launch >= range.first && launch <= range.second; });
}

}  // namespace warpsim::config
