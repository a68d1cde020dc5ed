// The cache of the helper's responses on disk. Any number of threads and processes may share it.
#pragma once

#include <filesystem>
#include <system_error>

#include "compiler/protocol.hpp"

namespace warpsim::compiler {

class Cache {
 public:
  static constexpr std::uint64_t kDefaultCapacity = std::uint64_t{512} << 20;

  /// Keeps its entries below `folder`, where only this user can reach them. If that is empty it keeps none.
  explicit Cache(const std::filesystem::path& folder, std::uint64_t capacity = kDefaultCapacity);

  /// $WARPSIM_CACHE_DIR, else warpsim in the user's XDG cache folder. Empty if there is no home.
  static std::filesystem::path default_folder();

  /// This user's own folder, in which others may keep what they compile. Empty if it can't be used.
  std::filesystem::path folder() const { return unusable_ ? std::filesystem::path() : folder_; }

  /// What was stored for `key`, if it is whole and the files that it depends on are as they were.
  std::optional<Result> find(const std::string& key) const;

  /// Stores the response, and drops the entries that were used longest ago if room is short.
  /// Gives the reason if it can't.
  std::error_code store(const std::string& key, const Response& response) const;

 private:
  /// Where an entry is kept, by its size.
  struct Places {
    std::filesystem::path small, large;
  };
  Places places_of(const std::string& key) const;

  std::filesystem::path folder_;
  std::error_code unusable_;
  std::uint64_t capacity_;
};

/// The build goes on, and few applications show the log of one that succeeds. Once is enough.
void warn_of_cache(const std::filesystem::path& folder, std::error_code error);

}  // namespace warpsim::compiler
