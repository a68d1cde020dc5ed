// An entry is one file, written aside and renamed into place, so readers need no lock. It holds its whole
// key, so two keys with the same hash only displace each other. So that making room looks at few files,
// entries are spread over shelves (subfolders): the large ones have half the capacity, and the other shelves
// equal shares of the rest.
#include "compiler/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "compiler/files.hpp"

namespace warpsim::compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kShelves = 32;
constexpr std::string_view kLargeShelf = "large";
/// An entry is large if a shelf would hold fewer than this many of it.
constexpr std::uint64_t kFewestOnShelf = 4;
constexpr std::string_view kEntrySuffix = ".entry";

std::error_code last_error() { return {errno, std::generic_category()}; }

/// Makes the folder, and any that are missing above it, for this user alone.
std::error_code make_folders(const fs::path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return {};
  if (folder.has_relative_path() && folder.has_parent_path()) {
    if (const std::error_code error = make_folders(folder.parent_path())) return error;
  }
  return mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST ? std::error_code() : last_error();
}

/// Refuses one that another user could put entries in, and so have their code run.
std::error_code make_private_folder(const fs::path& folder) {
  if (const std::error_code error = make_folders(folder)) return error;
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0) return last_error();
  if (!S_ISDIR(status.st_mode)) return std::make_error_code(std::errc::not_a_directory);
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return std::make_error_code(std::errc::permission_denied);
  }
  return {};
}

bool still_holds(const Lookup& lookup) {
  if (lookup.text) return read_file(lookup.path) == lookup.text;
  struct stat status{};
  if (stat(lookup.path.c_str(), &status) != 0) return lookup.found == Lookup::Found::nothing;
  return lookup.found == (S_ISDIR(status.st_mode) ? Lookup::Found::folder : Lookup::Found::file);
}

/// Removes the oldest entries, and what killed writers left, until the rest fit in `capacity`.
void trim_shelf(const fs::path& shelf, std::uint64_t capacity) {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator it(shelf, error); it != fs::directory_iterator(); it.increment(error)) {
    if (!it->path().extension().string().starts_with(kEntrySuffix)) continue;
    const std::uint64_t size = it->file_size(error);
    if (!error) entries.emplace_back(it->last_write_time(error), size, it->path());
  }
  std::ranges::sort(entries, std::greater());
  std::uint64_t total = 0;
  for (const auto& [used, size, path] : entries) {
    total += size;
    if (total > capacity) fs::remove(path, error);
  }
}

}  // namespace

// The named folder may be shared, as /tmp is, so the entries go in one of this user's own below it.
Cache::Cache(const fs::path& folder, std::uint64_t capacity) : capacity_(capacity) {
  if (folder.empty()) return;
  folder_ = folder / fmt::format("programs-{}", geteuid());
  unusable_ = make_private_folder(folder_);
}

fs::path Cache::default_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (fs::path chosen = variable("WARPSIM_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "warpsim";
  const fs::path home = variable("HOME");
  return home.empty() ? home : home / ".cache/warpsim";
}

Cache::Places Cache::places_of(const std::string& key) const {
  const std::uint64_t hash = std::hash<std::string>()(key);
  const std::string name = fmt::format("{:016x}{}", hash, kEntrySuffix);
  return {folder_ / fmt::format("{:02x}", hash % kShelves) / name, folder_ / kLargeShelf / name};
}

std::optional<Result> Cache::find(const std::string& key) const {
  if (folder_.empty() || unusable_) return std::nullopt;
  const auto [small, large] = places_of(key);
  for (const fs::path& path : {small, large}) {
    auto entry = unpack<CacheEntry>(kEntryFormat, read_file(path).value_or(""));
    if (!entry || entry->key != key || !std::ranges::all_of(entry->response.lookups, still_holds)) continue;
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);  // Marks it as recently used.
    return std::move(entry->response.result);
  }
  return std::nullopt;
}

std::error_code Cache::store(const std::string& key, const Response& response) const {
  if (folder_.empty() || unusable_ || !response.repeatable) return unusable_;
  const std::string bytes = pack(kEntryFormat, CacheEntry{key, response});
  const std::uint64_t half = capacity_ / 2, share = half / kShelves;
  const bool is_large = bytes.size() > share / kFewestOnShelf;
  const fs::path path = is_large ? places_of(key).large : places_of(key).small;
  if (const std::error_code error = make_folders(path.parent_path())) return error;
  std::string draft = path.string() + "-XXXXXX";
  const File file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return last_error();
  std::error_code error;
  // ENOENT: another process, short of room, has removed the draft.
  if (!file.write(bytes) || (rename(draft.c_str(), path.c_str()) != 0 && errno != ENOENT)) {
    error = last_error();
    unlink(draft.c_str());
  }
  trim_shelf(path.parent_path(), is_large ? half : share);
  return error;
}

void warn_of_cache(const std::filesystem::path& folder, std::error_code error) {
  static std::atomic_flag warned;
  if (warned.test_and_set()) return;
  const std::string warning = fmt::format(
      "warpsim: cannot keep compiled programs in {}: {}. WARPSIM_CACHE_DIR names another folder.\n",
      folder.string(), error.message());
  print_to_standard_error(warning);
}

}  // namespace warpsim::compiler
