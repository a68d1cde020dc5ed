// The library's side of compiling a lowered kernel for the host: the cache, and the helper.
#pragma once

#include <optional>
#include <string>

namespace warpsim::compiler {

class HostCode {
 public:
  /// The description is all that the code depends on, apart from the helper itself.
  explicit HostCode(std::string_view description);

  std::optional<std::string> find(unsigned part) const;
  void store(unsigned part, std::string code) const;
  /// The helper's answer. Throws std::runtime_error.
  static std::string compile(std::string_view request);

 private:
  std::string key_of(unsigned part) const;

  std::string key_;
};

}  // namespace warpsim::compiler
