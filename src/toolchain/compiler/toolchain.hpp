// Where the helper and its builtin library are, and how to run the helper.
#pragma once

#include <filesystem>
#include <string>

#include "compiler/protocol.hpp"

namespace warpsim::compiler {

class Toolchain {
 public:
  explicit Toolchain(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The one in ../libexec/warpsim, from the folder of the library or program that holds this code.
  static Toolchain locate();

  std::filesystem::path helper() const { return folder_ / "warpsim-compiler"; }
  std::filesystem::path builtins() const { return folder_ / "builtins.bc"; }
  std::filesystem::path extension_builtins() const { return folder_ / "extensions.bc"; }
  /// The helper that compiles lowered kernels for the host, and the operations that it inlines.
  std::filesystem::path codegen() const { return folder_ / "warpsim-codegen"; }
  std::filesystem::path lanes() const { return folder_ / "lanes.bc"; }
  std::filesystem::path plugin_headers() const {
    return folder_.parent_path().parent_path() / "share/warpsim/include";
  }

  /// Text that changes whenever the helper, a builtin library or LLVM is replaced.
  std::string identity() const;
  /// Likewise, for code for the host.
  std::string codegen_identity() const;

  /// Has a new helper process answer a packed Request. Throws std::runtime_error if it can't start, or dies.
  Response run(std::string_view request) const { return run(helper(), request); }
  static Response run(const std::filesystem::path& program, std::string_view request);

 private:
  std::filesystem::path folder_;
};

}  // namespace warpsim::compiler
