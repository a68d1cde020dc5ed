// A fixture for kernels with planted faults. A comment such as `// [name]` marks a line that reports must
// name.
#pragma once

#include "common/kernels.hpp"

namespace warpsim::testing_support {

using Lines = std::vector<std::string>;

class Planted : public ::testing::TestWithParam<Way> {
 protected:
  explicit Planted(std::string source) : source_(std::move(source)) {}

  /// Change `settings` before the first call.
  Gpu& gpu() { return gpu_ ? *gpu_ : gpu_.emplace(settings); }

  /// The kernel's first argument is a buffer with an int for each work-item.
  device::Completion launch(const std::string& name, std::uint64_t global, std::uint64_t local,
                            std::vector<device::Argument> more = {}) {
    out = gpu().buffer<int>(global);
    more.insert(more.begin(), out);
    return gpu().run(kernel_named(build(gpu(), source_), name), {global}, {local}, more);
  }

  /// Replaces each [name] by "line N".
  std::string with_lines(std::string text) const {
    for (std::size_t open = 0; (open = text.find('[')) != std::string::npos;) {
      const std::string mark = text.substr(open, text.find(']') + 1 - open);
      const auto line = 1 + std::count(source_.begin(), source_.begin() + source_.find("// " + mark), '\n');
      text.replace(open, mark.size(), std::string("line ").append(std::to_string(line)));
    }
    return text;
  }
  Lines just(const std::string& text) const { return {with_lines(text)}; }

  config::Settings settings = GetParam().settings();
  device::BufferArgument out;

 private:
  std::string source_;
  std::optional<Gpu> gpu_;
};

}  // namespace warpsim::testing_support
