// `warpsim compare`: prints two runs, sweeps or variants side by side.
#include <fmt/core.h>

#include "cli/options.hpp"
#include "report/compare.hpp"

namespace warpsim::cli {
namespace {

/// PATH, or PATH:WORDS. Either part may have colons of its own.
report::Side side_of(const std::string& operand) {
  std::error_code ignored;
  for (std::size_t end = operand.size(); end != 0 && end != operand.npos; end = operand.rfind(':', end - 1)) {
    if (std::filesystem::exists(operand.substr(0, end), ignored))
      return {operand.substr(0, end), operand.substr(std::min(end + 1, operand.size()))};
  }
  return {operand};
}

}  // namespace

void compare_command(const Arguments& arguments) {
  constexpr const char* usage =
      "warpsim compare A[:VARIANT] B[:VARIANT]\n   or: warpsim compare STATS VARIANT VARIANT";
  // A variant may be named by its options, as in -DTILE=16.
  Arguments operands = arguments;
  for (std::string& operand : operands)
    operand.insert(0, operand.starts_with("-D") || operand.starts_with("-cl-") ? " " : "");
  const auto line = read_with_operands(operands, po::options_description(), usage);
  if (!line) return;
  const Arguments& rest = line->rest;
  if (rest.size() == 3) return fmt::print("{}", report::compare({rest[0], rest[1]}, {rest[0], rest[2]}));
  if (rest.size() != 2)
    throw Failure(std::string("expected two statistics files, points, sweeps or variants:\n       ") + usage);
  fmt::print("{}", report::compare(side_of(rest[0]), side_of(rest[1])));
}

}  // namespace warpsim::cli
