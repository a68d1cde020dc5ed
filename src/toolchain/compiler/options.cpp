// Only the options named here are accepted. Passing others on would make all of Clang's our interface.
#include "compiler/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <charconv>

namespace warpsim::compiler {
namespace {

struct Switch {
  std::string_view name;
  bool for_clang = false;
  bool when_linking = false;
  bool Options::* sets = nullptr;
};

constexpr auto kSwitches = std::to_array<Switch>({
    {.name = "-w", .for_clang = true},
    {.name = "-warpsim-far-indices", .when_linking = true, .sets = &Options::far_indices},
    {.name = "-warpsim-as-nvidia", .sets = &Options::as_nvidia},
    {.name = "-g"},  // Line numbers are always kept.
    {.name = "-cl-std=CL1.0", .for_clang = true},
    {.name = "-cl-std=CL1.1", .for_clang = true},
    {.name = "-cl-std=CL1.2", .for_clang = true},
    {.name = "-cl-std=CL2.0", .for_clang = true},
    {.name = "-cl-std=CL3.0", .for_clang = true},
    {.name = "-cl-single-precision-constant", .for_clang = true},
    {.name = "-cl-fp32-correctly-rounded-divide-sqrt",
     .for_clang = true,
     .sets = &Options::exact_divide_sqrt},
    {.name = "-cl-mad-enable", .for_clang = true},
    {.name = "-cl-denorms-are-zero", .when_linking = true, .sets = &Options::flush_denormals},
    {.name = "-cl-no-signed-zeros", .for_clang = true, .when_linking = true},
    {.name = "-cl-no-signed-zeroes", .when_linking = true},  // As OpenCL 1.2 spells it for the linker.
    {.name = "-cl-unsafe-math-optimizations",
     .for_clang = true,
     .when_linking = true,
     .sets = &Options::relaxed_math},
    {.name = "-cl-finite-math-only", .for_clang = true, .when_linking = true},
    {.name = "-cl-fast-relaxed-math",
     .for_clang = true,
     .when_linking = true,
     .sets = &Options::relaxed_math},
    {.name = "-cl-no-subgroup-ifp", .when_linking = true},
    {.name = "-cl-kernel-arg-info"},  // Argument information is always kept.
    {.name = "-cl-strict-aliasing"},
    {.name = "-cl-uniform-work-group-size"},
    // Not OpenCL's, but left in by programs that were written for other compilers.
    {.name = "-O0"},
    {.name = "-O1"},
    {.name = "-O2"},
    {.name = "-O3"},
});

/// Splits at white space outside quotes. A backslash protects a quote, a space or another backslash. Unlike
/// in a shell, other backslashes stay, and so do single quotes within a word: -DC='\n' defines a character.
std::vector<std::string> split_words(std::string_view text) {
  namespace x3 = boost::spirit::x3;
  const auto blank = x3::char_(" \t\n\v\f\r");
  const auto escaped = '\\' >> x3::char_("\"' \\");
  const auto quoted = [&](char quote) { return quote >> *(escaped | ~x3::char_(quote)) >> quote; };
  const auto piece = escaped | quoted('"') | (x3::char_ - blank - '"');
  const auto word = x3::rule<struct Word, std::string>() =
      (quoted('\'') | (!x3::lit('\'') >> piece)) >> *piece;
  std::vector<std::string> words;
  if (!x3::phrase_parse(text.begin(), text.end(), *x3::lexeme[word] >> x3::eoi, blank, words))
    throw InvalidOptions("the options have a quote that is never closed");
  return words;
}

unsigned parse_register_limit(std::string_view text) {
  unsigned limit = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), limit);
  if (error != std::errc() || end != text.end()) {
    throw InvalidOptions(fmt::format("-cl-nv-maxrregcount needs a number, not '{}'", text));
  }
  constexpr unsigned kLeast = 24;  // ptxas raises a lower one too.
  return limit == 0 ? 0 : std::max(limit, kLeast);
}

}  // namespace

Options parse_options(std::string_view text, Action action) {
  const bool linking = action == Action::link;
  const std::vector<std::string> words = split_words(text);
  Options options;
  bool enable_link_options = false;
  for (auto next = words.begin(); next != words.end();) {
    const std::string& word = *next++;
    /// What follows the option's name, in the same word or as the next one.
    const auto value_after = [&](std::string_view name) {
      if (word.size() > name.size()) return word.substr(name.size() + (name.size() > 2 ? 1 : 0));
      if (next == words.end()) throw InvalidOptions(fmt::format("the option {} needs a value", name));
      return *next++;
    };
    const auto* known = std::ranges::find(kSwitches, word, &Switch::name);
    if (known != kSwitches.end() && (!linking || known->when_linking)) {
      if (known->for_clang) options.for_clang.push_back(word);
      if (known->sets != nullptr) options.*known->sets = true;
    } else if (word.starts_with("-cl-nv-maxrregcount")) {
      options.max_registers = parse_register_limit(value_after("-cl-nv-maxrregcount"));
    } else if (word == "-cl-nv-opt-level" || word == "-cl-nv-arch") {
      value_after(word);
    } else if (word.starts_with("-cl-nv-")) {
      continue;
    } else if (linking && word == "-create-library") {
      options.create_library = true;
    } else if (linking && word == "-enable-link-options") {
      enable_link_options = true;
    } else if (!linking && word == "-cl-opt-disable") {
      options.optimize = false;
    } else if (!linking && (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I"))) {
      const std::string name = word.substr(0, 2);
      options.for_clang.insert(options.for_clang.end(), {name, value_after(name)});
    } else if (!linking && word.starts_with("-W")) {
      options.for_clang.push_back(word);
    } else {
      throw InvalidOptions(fmt::format("unknown {} option '{}'", linking ? "link" : "build", word));
    }
  }
  options.flush_denormals |= options.relaxed_math;
  if (enable_link_options && !options.create_library) {
    throw InvalidOptions("-enable-link-options needs -create-library");
  }
  return options;
}

}  // namespace warpsim::compiler
