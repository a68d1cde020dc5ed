// Files of ours in the application's process. It may close any descriptor, the standard streams too, and
// then open a file of its own under the same number.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace warpsim {

using FileIdentity = std::pair<dev_t, ino_t>;

/// Nothing if the descriptor is closed, or there is no such file.
std::optional<FileIdentity> identity_of(int descriptor);
std::optional<FileIdentity> identity_of(const std::string& path);

/// As `open` with O_CLOEXEC, but under a high number. It never has a standard stream's, even for a moment.
int open_aside(const std::string& path, int flags);

/// Returns how many bytes were written. If not all were, errno says why. It raises no signal.
std::size_t write_all(int descriptor, std::string_view bytes);

/// To a file that is there. Throws std::runtime_error.
void append_to_file(const std::string& path, std::string_view bytes);

/// Whether descriptor 1 or 2 still is that stream: the file that it was when we were loaded, or what captures
/// it meanwhile, as test frameworks do.
bool is_standard_stream(int descriptor);

/// Writes to standard error, unless the application has closed it.
void print_to_standard_error(std::string_view text);

/// What a lock on a file of results is for. Each has a byte of its own, so they don't exclude each other.
enum class LockPurpose : std::uint8_t { writing, keeping };

/// Held until the last copy of the descriptor is closed. Where there are no locks, they always succeed.
void lock_shared(int descriptor, LockPurpose purpose);
void lock_alone(int descriptor, LockPurpose purpose);
bool try_lock_alone(int descriptor, LockPurpose purpose);

}  // namespace warpsim
