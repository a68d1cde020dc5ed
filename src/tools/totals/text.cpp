#include "totals/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/digest.hpp"

namespace warpsim::totals {

std::string shortened(std::string text, std::size_t length) {
  if (text.size() > length) text = fmt::format("{}\u2026{:.8}", text.substr(0, length), config::digest(text));
  return text;
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return text;
}

std::string laid_out(const Table& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line = fmt::format("  {:<{}}", printable(row[0]), widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i)
      line += fmt::format("  {:>{}}", printable(row[i]), widths[i]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace warpsim::totals
