#include "report/places.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "totals/text.hpp"

namespace warpsim::report {

double issue_slots(const stats::LineProfile& line) {
  double slots = line.warp_instructions;
  for (const auto& [reason, count] : line.stalls) slots += count;
  return slots;
}

Places::Places(const std::optional<stats::Profile>& profile, const stats::Code* code) : code_(code) {
  if (!profile) return;
  of_ptx_ = profile->of_ptx;
  if (code == nullptr || profile->sites.empty()) {
    for (const auto& [line, counts] : profile->lines) counts_[{0, line}] = counts;
    return;
  }
  for (const auto& [number, counts] : profile->sites) {
    stats::Site site = number < code->sites.size() ? code->sites[number] : stats::Site();
    const Place place{site.file, site.line};
    counts_[place] += counts;
    while (site.file != 0 && site.caller != 0) site = code->sites[site.caller];
    if (place.file != 0 && site.file == 0)
      callers_[place] = std::max(callers_[place], {issue_slots(counts), site.line});
  }
}

std::string Places::name(Place place) const {
  if (place.line == 0) return "";
  if (place.file == 0) return fmt::format("{}line {}", of_ptx_ ? "PTX " : "", place.line);
  const std::filesystem::path file = code_->files[place.file].name;
  return fmt::format("line {} of {}", place.line, totals::shortened(file.filename()));
}

std::string Places::on(Place place) const {
  if (place.line == 0) return "";
  const auto caller = callers_.find(place);
  return fmt::format(
      " on {}{}", name(place),
      caller == callers_.end() ? "" : fmt::format(" (called from line {})", caller->second.second));
}

}  // namespace warpsim::report
