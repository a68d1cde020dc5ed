#include "stats/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <set>
#include <sstream>

namespace warpsim::stats {
namespace {

/// "-D TILE=16 -I include" gives TILE=16 and -Iinclude.
Traits traits_of_options(const std::string& options) {
  Traits traits;
  std::istringstream words(options);
  for (std::string word, value; words >> word;) {
    if ((word == "-D" || word == "-I" || word == "-U") && words >> value) word += value;
    traits.push_back(word.starts_with("-D") ? word.substr(2) : word);
  }
  return traits;
}

/// Many tuners put their parameters in front of the source. A later definition of the name is its default.
Traits macros_of(std::string_view source) {
  constexpr std::string_view directive = "#define ";
  constexpr std::size_t max_macros = 200, max_name = 40, max_value = 12;
  Traits macros;
  std::set<std::string_view> names;
  for (std::size_t at = 0; names.size() < max_macros && (at = source.find(directive, at)) != source.npos;) {
    at += directive.size();
    std::string_view line = source.substr(at, source.find('\n', at) - at);
    line = boost::trim_copy(line.substr(0, std::min(line.find("//"), line.find("/*"))));
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = boost::trim_copy(line.substr(name.size()));
    if (name.size() > max_name || value.size() > max_value || name.find('(') != name.npos) continue;
    if (!names.insert(name).second) continue;
    macros.push_back(fmt::format("{}{}{}", name, value.empty() ? "" : "=", value));
  }
  return macros;
}

/// For each name whose value is not the same in all variants, what each variant has of it.
std::vector<Traits> differences_in(std::span<Variant* const> variants, Traits Variant::* kind) {
  std::vector<Traits> columns;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < variants.size(); ++row) {
    for (const std::string& trait : variants[row]->*kind) {
      const auto [place, is_new] = places.emplace(trait.substr(0, trait.find('=')), columns.size());
      if (is_new) columns.emplace_back(variants.size());
      columns[place->second][row] = trait;
    }
  }
  std::erase_if(columns,
                [](const Traits& one) { return std::ranges::count(one, one[0]) == std::ssize(one); });
  return columns;
}

Traits extended(Traits labels, const Traits& column) {
  for (std::size_t row = 0; row < labels.size(); ++row)
    labels[row] += (labels[row].empty() || column[row].empty() ? "" : " ") + column[row];
  return labels;
}

std::size_t count_distinct(const Traits& labels) { return std::set(labels.begin(), labels.end()).size(); }

}  // namespace

void CycleSum::add(const LaunchStats& launch) {
  cycles += launch.cycles.value_or(0);
  low += launch.estimate ? launch.estimate->low : launch.cycles.value_or(0);
  high += launch.estimate ? launch.estimate->high : launch.cycles.value_or(0);
  if (launch.estimate) stats::add(methods, launch.estimate->method, 1);
}

CycleSum& CycleSum::operator+=(const CycleSum& more) {
  cycles += more.cycles;
  low += more.low;
  high += more.high;
  for (const auto& [method, count] : more.methods) stats::add(methods, method, count);
  return *this;
}

std::string CycleSum::interval() const { return low == high ? "" : fmt::format("{} to {}", low, high); }

std::string CycleSum::describe_methods() const {
  Traits parts;
  for (const auto& [method, count] : methods) parts.push_back(fmt::format("{} {}", count, method));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string variant_key(const LaunchStats& launch) {
  return fmt::format("{} {} {} {}", launch.code_hash.empty() ? launch.source_hash : launch.code_hash,
                     fmt::join(launch.local_size, "x"), launch.local_bytes, launch.build_options);
}

Variant::Variant(const LaunchStats& launch, std::string_view source)
    : options(traits_of_options(launch.build_options)),
      macros(macros_of(source)),
      local_size{fmt::format("local={}", fmt::join(launch.local_size, "x"))},
      local_bytes{fmt::format("local_bytes={}", launch.local_bytes)},
      has_source(!source.empty()) {}

void Variant::add(const LaunchStats& launch, Count ordinal) {
  if (launches++ == 0) first = ordinal;
  last = ordinal;
  timed += launch.cycles.has_value();
  failed += launch.fault.has_value();
  double items = 1;
  for (const Count size : launch.global_size) items *= size;
  work_items += items;
  sum.add(launch);
}

Variant& Variant::operator+=(const Variant& more) {
  launches += more.launches;
  timed += more.timed;
  failed += more.failed;
  work_items += more.work_items;
  sum += more.sum;
  return *this;
}

void label_variants(std::span<Variant* const> variants) {
  constexpr std::size_t max_parameters = 16, max_columns = 200;
  if (variants.size() < 2) return;
  Traits labels(variants.size());
  for (const auto kind : {&Variant::options, &Variant::macros, &Variant::local_size, &Variant::local_bytes,
                          &Variant::setting}) {
    if (kind == &Variant::macros && !std::ranges::all_of(variants, &Variant::has_source)) continue;
    std::vector<Traits> columns = differences_in(variants, kind);
    columns.resize(std::min(columns.size(), max_columns));
    // A tuner wants all its parameters. Of anything else, only what is needed.
    const bool takes_all =
        (kind == &Variant::options || kind == &Variant::macros) && columns.size() <= max_parameters;
    Traits longer = labels;
    for (const Traits& column : columns) {
      Traits next = extended(longer, column);
      if (takes_all || count_distinct(next) > count_distinct(longer)) longer = std::move(next);
    }
    if (count_distinct(longer) > count_distinct(labels)) labels = std::move(longer);
  }
  std::map<std::string, std::size_t> namesakes, numbered;
  for (const std::string& label : labels) ++namesakes[label];
  for (std::size_t row = 0; row < labels.size(); ++row) {
    const std::string& label = labels[row];
    variants[row]->label = namesakes[label] > 1
                               ? fmt::format("{}{}#{}", label, label.empty() ? "" : " ", ++numbered[label])
                           : label.empty() ? "default"
                                           : label;
  }
}

Contest rank_variants(std::span<Variant* const> variants) {
  constexpr double about_as_wide = 1.5, about_as_fast = 1.005;
  Contest contest;
  const Variant* first = nullptr;
  bool builds_differ = false, widths_differ = false, take_turns = false;
  for (std::size_t place = 0; place < variants.size(); ++place) {
    const Variant& one = *variants[place];
    if (!one.can_be_ranked() || (first != nullptr && one.setting != first->setting)) continue;
    if (first == nullptr) first = &one;
    take_turns |= &one != first && one.first < first->last && one.local_size == first->local_size;
    contest.rivals.push_back(place);
    builds_differ |= one.options != first->options || one.macros != first->macros;
    const double width = ratio(one.work_items * first->launches, first->work_items * one.launches);
    widths_differ |= width > about_as_wide || width < 1 / about_as_wide;
  }
  if (contest.rivals.size() < 2 || ((widths_differ || take_turns) && !builds_differ)) return {};
  std::ranges::stable_sort(contest.rivals, {},
                           [&](std::size_t place) { return variants[place]->cycles_each(); });
  const Variant& best = *variants[contest.rivals[0]];
  const double reach = std::max(best.cycles_each() * about_as_fast, ratio(best.sum.high, best.launches));
  const auto is_slower = [&](std::size_t place) {
    return ratio(variants[place]->sum.low, variants[place]->launches) > reach;
  };
  contest.ties = std::ranges::find_if(contest.rivals, is_slower) - contest.rivals.begin();
  return contest;
}

}  // namespace warpsim::stats
