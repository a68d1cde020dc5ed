#include "support/descriptors.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

namespace warpsim {
namespace {

/// Above the numbers that an application gets next after it has closed everything.
constexpr int kFirstAside = 50;
/// How far to look for the copy that whoever captures a stream keeps of it.
constexpr int kDescriptorsSearched = 256;

const std::array kStreamsAtLoad{identity_of(STDOUT_FILENO), identity_of(STDERR_FILENO)};

bool set_lock(int descriptor, int command, short type, LockPurpose purpose) {
  struct flock range{
      .l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(purpose), .l_len = 1};
  return TEMP_FAILURE_RETRY(fcntl(descriptor, command, &range)) == 0 || (errno != EAGAIN && errno != EACCES);
}

}  // namespace

std::optional<FileIdentity> identity_of(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

int open_aside(const std::string& path, int flags) {
  // The streams that are closed get stand-ins, which refuse reads and writes just the same.
  std::vector<int> passing;
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) passing.push_back(open("/", O_PATH | O_CLOEXEC));
  }
  const int file = passing.emplace_back(TEMP_FAILURE_RETRY(open(path.c_str(), flags | O_CLOEXEC, 0666)));
  const int moved = file < 0 ? file : fcntl(file, F_DUPFD_CLOEXEC, kFirstAside);
  const int cause = errno;
  for (const int descriptor : passing) close(descriptor);
  errno = cause;
  return moved;
}

std::size_t write_all(int descriptor, std::string_view bytes) {
  sigset_t fatal, before;
  sigemptyset(&fatal);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&fatal, signal);
  pthread_sigmask(SIG_BLOCK, &fatal, &before);
  std::size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data() + done, bytes.size() - done));
    if (written <= 0) break;
    done += written;
  }
  const int cause = errno;
  const timespec at_once{};
  if (done < bytes.size()) sigtimedwait(&fatal, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = cause;
  return done;
}

void append_to_file(const std::string& path, std::string_view bytes) {
  const int file = open_aside(path, O_WRONLY | O_APPEND);
  bool is_written = file >= 0 && write_all(file, bytes) == bytes.size();
  if (file >= 0) is_written = close(file) == 0 && is_written;
  if (!is_written) throw std::system_error(errno, std::generic_category(), "can't write " + path);
}

bool is_standard_stream(int descriptor) {
  const auto& original = kStreamsAtLoad.at(descriptor - STDOUT_FILENO);
  if (!original) return false;
  if (identity_of(descriptor) == original) return true;
  if (original == identity_of("/dev/null")) return false;  // Anyone may have that open.
  for (int copy = STDERR_FILENO + 1; copy < kDescriptorsSearched; ++copy) {
    if (identity_of(copy) == original) return true;
  }
  return false;
}

void print_to_standard_error(std::string_view text) {
  if (is_standard_stream(STDERR_FILENO)) write_all(STDERR_FILENO, text);
}

void lock_shared(int descriptor, LockPurpose purpose) {
  set_lock(descriptor, F_OFD_SETLKW, F_RDLCK, purpose);
}

void lock_alone(int descriptor, LockPurpose purpose) { set_lock(descriptor, F_OFD_SETLKW, F_WRLCK, purpose); }

bool try_lock_alone(int descriptor, LockPurpose purpose) {
  return set_lock(descriptor, F_OFD_SETLK, F_WRLCK, purpose);
}

}  // namespace warpsim
