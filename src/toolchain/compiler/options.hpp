// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <stdexcept>

#include "compiler/protocol.hpp"

namespace warpsim::compiler {

struct Options {
  std::vector<std::string> for_clang;  ///< Those that Clang's front end understands, in its spelling.
  bool optimize = true;
  bool flush_denormals = false;
  bool relaxed_math = false;
  bool exact_divide_sqrt = false;
  bool create_library = false;
  bool far_indices = false;    ///< A pointer argument may be into the middle of over 2 GiB.
  bool as_nvidia = false;      ///< The language is that of NVIDIA's driver.
  unsigned max_registers = 0;  ///< No limit if 0.
};

struct InvalidOptions : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws InvalidOptions.
Options parse_options(std::string_view text, Action action);

}  // namespace warpsim::compiler
