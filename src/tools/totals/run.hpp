// A statistics file, added up by the variants of its kernels.
#pragma once

#include <filesystem>
#include <map>

#include "totals/kernel.hpp"

namespace warpsim::totals {

struct Run {
  std::vector<Kernel> kernels;           ///< One for each variant. The one that took longest comes first.
  std::vector<stats::Contest> contests;  ///< Their rivals are places in `kernels`.
  std::map<std::string, stats::SharedText> sources;  ///< By their hashes,
  std::map<std::string, stats::SharedCode> codes;    ///< as are these.
  std::size_t lines_cut_short = 0;

  Kernel total() const;
  /// With the variants of each added up.
  std::vector<Kernel> by_name() const;
  /// Null if the file doesn't have it.
  const stats::Code* code_of(const Kernel& kernel) const;
};

/// Throws config::Error.
Run read_run(const std::filesystem::path& file);

/// Nothing if this version doesn't know the preset or a key.
std::optional<config::Config> gpu_of(const stats::LaunchStats& launch);

}  // namespace warpsim::totals
