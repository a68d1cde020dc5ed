// Starts the helper without disturbing the application, or depending on how that treats signals.
#include "compiler/toolchain.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

#include "compiler/files.hpp"

namespace warpsim::compiler {
namespace {

namespace fs = std::filesystem;

/// The file that this code was loaded from.
fs::path find_own_file() {
  Dl_info info{};
  link_map* loaded = nullptr;
  dladdr1(reinterpret_cast<void*>(&find_own_file), &info, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
  const bool in_library = loaded != nullptr && loaded->l_name[0] != '\0';
  std::error_code ignored;
  return fs::canonical(in_library ? loaded->l_name : "/proc/self/exe", ignored);
}

/// Found at load, because the loader's path may be relative and the application may change folder.
const fs::path& kOwnFile = *new fs::path(find_own_file());  // Never freed: threads may build during exit.

/// A file in memory. Unlike a pipe it can't block or raise SIGPIPE.
File memory_file() {
  const File file(memfd_create("warpsim-compiler", MFD_CLOEXEC));
  // It must not have a standard stream's number, which the application may have closed.
  const int moved = file ? fcntl(file.descriptor(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
  if (moved < 0) throw std::system_error(errno, std::generic_category(), "cannot talk to the compiler");
  return File(moved);
}

/// Starts the helper with an empty environment, so with no LD_PRELOAD, and with no files but these three.
pid_t spawn_helper(const fs::path& helper, const File& input, const File& output, const File& errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

  // The calling thread may block every signal, but an interrupt from the terminal should end the helper.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::string program = helper.string(), serve = kServeArgument, parent = std::to_string(getpid());
  const std::array<char*, 4> arguments{program.data(), serve.data(), parent.data(), nullptr};
  const std::array<char*, 1> environment{nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, program.c_str(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + program);
  return child;
}

std::string identity_of(std::initializer_list<fs::path> parts) {
  std::string text;
  for (const fs::path& part : parts) {
    struct stat status{};
    stat(part.c_str(), &status);
    text += fmt::format("{} {}.{}\n", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  return text;
}

}  // namespace

Toolchain Toolchain::locate() { return Toolchain(kOwnFile.parent_path().parent_path() / "libexec/warpsim"); }

std::string Toolchain::identity() const {
  return identity_of({helper(), builtins(), extension_builtins(), WARPSIM_LIBCLC, WARPSIM_LIBLLVM});
}

std::string Toolchain::codegen_identity() const { return identity_of({codegen(), lanes(), WARPSIM_LIBLLVM}); }

Response Toolchain::run(const fs::path& program, std::string_view request) {
  const File input = memory_file(), output = memory_file(), errors = memory_file();
  if (!input.write(request))
    throw std::system_error(errno, std::generic_category(), "cannot send the source");
  const pid_t child = spawn_helper(program, input, output, errors);

  // If the application ignores SIGCHLD or reaps the child itself, this fails, but only once the child has
  // ended. So success is judged by the response's checksum, and the status only improves a message.
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  const std::string complaints = errors.read();
  if (auto response = unpack<Response>(kResponseFormat, output.read())) {
    response->result.log += complaints;
    return std::move(*response);
  }
  const std::string cause = WIFSIGNALED(status) ? fmt::format(" ({})", strsignal(WTERMSIG(status))) : "";
  throw std::runtime_error(fmt::format("the compiler ended without a result{}\n{}", cause, complaints));
}

}  // namespace warpsim::compiler
