// A helper process's side of Toolchain::run.
#pragma once

#include <fmt/core.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

#include "compiler/files.hpp"
#include "compiler/protocol.hpp"

namespace warpsim::compiler {

/// Answers the request on standard input, for the process of this id. Returns the exit status.
inline int serve(const std::string& parent, Response (*respond)(std::string_view)) {
  // The signal comes when the thread that started us ends, and that waits for us unless its process dies.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(getppid()) != parent) return 1;
  return File(STDOUT_FILENO).write(pack(kResponseFormat, respond(File(STDIN_FILENO).read()))) ? 0 : 1;
}

/// All of a helper's `main`. `work` returns the exit status.
int run_helper(auto work) {
  // A crash must not leave a core file in the application's folder.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    fmt::print(stderr, "error: {}\n", reason);
    _exit(1);
  });
  try {
    // All output is unbuffered, and LLVM's destructors would only keep the application waiting.
    _exit(work());
  } catch (const std::exception& error) {
    llvm::errs() << "error: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace warpsim::compiler
