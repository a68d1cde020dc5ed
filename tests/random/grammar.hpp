// Makes random text from a grammar. The same seed gives the same text on any host.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace warpsim::random_kernels {

/// In an alternative, `` `name` `` expands a rule, `` `7` `` is a number below 7, and `` `#` `` is a number
/// that differs for each use of the alternative. Deep down, a rule that names itself takes its first
/// alternative.
using Rules = std::map<std::string, std::vector<std::string>>;

class Grammar {
 public:
  Grammar(const Rules& rules, std::uint64_t seed, unsigned max_depth)
      : rules_(rules), random_(seed), max_depth_(max_depth) {}

  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  std::string expand(const std::string& text, unsigned depth = 0) {
    const std::string serial = std::to_string(serial_++);
    std::string result;
    std::size_t done = 0;
    for (std::size_t open = 0; (open = text.find('`', done)) != std::string::npos;) {
      const std::size_t close = text.find('`', open + 1);
      const std::string name = text.substr(open + 1, close - open - 1);
      result += text.substr(done, open - done);
      done = close + 1;
      if (name == "#") {
        result += serial;
      } else if (name[0] >= '0' && name[0] <= '9') {
        result += std::to_string(below(std::stoull(name)));
      } else {
        const std::vector<std::string>& alternatives = rules_.at(name);
        const bool recurs = std::ranges::any_of(alternatives, [&](const std::string& alternative) {
          return alternative.find(text.substr(open, done - open)) != std::string::npos;
        });
        const bool stops = recurs && below(max_depth_) < depth;
        result += expand(alternatives[stops ? 0 : below(alternatives.size())], depth + 1);
      }
    }
    return result + text.substr(done);
  }

 private:
  const Rules& rules_;
  std::mt19937_64 random_;
  unsigned max_depth_;
  std::uint64_t serial_ = 0;
};

}  // namespace warpsim::random_kernels
