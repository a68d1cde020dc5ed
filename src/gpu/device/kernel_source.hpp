// Where a kernel's operations came from: the names and texts of its files, for messages and for its profile.
#pragma once

#include <map>
#include <mutex>

#include "exec/program.hpp"
#include "stats/launch_stats.hpp"

namespace warpsim::ptx {
struct Module;
}

namespace warpsim::device {

/// Of one kernel. Each function takes the program that it was made for.
class KernelSource {
 public:
  KernelSource(stats::Code code, std::string hash, std::string build_options)
      : code_(std::move(code)), hash_(std::move(hash)), build_options_(std::move(build_options)) {}

  /// "line 12", "line 7 of helpers.h", or "PTX line 40".
  std::string line_of(const exec::Program& program, exec::u32 pc) const;

  /// Fills in what the statistics say of the kernel's code.
  void describe(const exec::Program& program, stats::LaunchStats& stats) const;

 private:
  stats::Code code_;  ///< Without its instructions, which are listed at the first launch.
  std::string hash_, build_options_;
  mutable std::once_flag listing_;
  mutable stats::SharedCode listed_;
};

/// What a program's PTX was made from. Each may be empty.
struct Provenance {
  std::string_view source, build_options;
};

/// The kernels of one program share their texts. The arguments must outlive this.
class KernelSources {
 public:
  KernelSources(const ptx::Module& module, std::string_view ptx, Provenance provenance)
      : module_(module), ptx_(ptx), provenance_(provenance) {}

  std::shared_ptr<const KernelSource> of(const exec::Program& program);

 private:
  /// Nothing stands for the PTX itself.
  const stats::SourceFile& file(std::optional<exec::u32> number);
  std::string text_of(exec::u32 number, const std::string& name) const;

  const ptx::Module& module_;
  std::string_view ptx_;
  Provenance provenance_;
  std::size_t ptx_hash_ = std::hash<std::string_view>()(ptx_);
  std::map<std::optional<exec::u32>, stats::SourceFile> files_;
};

}  // namespace warpsim::device
