// Follows a function's `.loc` directives. An `inlined_at` means the latest one with its file, line and
// column.
#pragma once

#include <array>

#include "ptx/module.hpp"

namespace warpsim::ptx {

class SourceLines {
 public:
  explicit SourceLines(std::vector<SourceLine>& callers) : callers_(callers) {}

  SourceLine current() const { return current_.source; }
  void clear() {
    current_ = {};
    inlined_.clear();
  }

  // The parts of one directive.
  void begin(std::uint32_t file, std::uint32_t line, std::uint32_t column) {
    current_ = {{file, line}};
    column_ = column;
  }
  void inline_at(std::uint32_t file, std::uint32_t line, std::uint32_t column) {
    const auto found = inlined_.find({file, line, column});
    const Chain caller = found == inlined_.end() ? Chain{{file, line}} : found->second;
    if (caller.depth < max_nesting) callers_.push_back(caller.source);
    current_.source.caller = caller.depth < max_nesting ? callers_.size() - 1 : caller.source.caller;
    current_.depth = caller.depth + 1;
  }
  void end() {
    const std::array place{current_.source.file, current_.source.line, column_};
    if (current_.depth == 0) {
      inlined_.erase(place);
    } else {
      inlined_[place] = current_;
    }
  }

 private:
  struct Chain {
    SourceLine source;
    unsigned depth = 0;
  };

  std::vector<SourceLine>& callers_;
  Chain current_;
  std::uint32_t column_ = 0;
  std::map<std::array<std::uint32_t, 3>, Chain> inlined_;
};

}  // namespace warpsim::ptx
