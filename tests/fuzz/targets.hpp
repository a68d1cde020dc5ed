// Our own parsers, as a fuzzer sees them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpsim::fuzz {

struct Target {
  /// Whether the input is accepted. Only a refusal is caught: any other exception, like any crash, is a
  /// finding.
  bool (*accepts)(const std::string& input);
  /// Inputs that it accepts.
  std::vector<std::string> seeds;
};

std::map<std::string, Target> targets();

}  // namespace warpsim::fuzz
