#include "timing/core/trail.hpp"

namespace warpsim::timing {
namespace {

bool is_combined(const exec::Access& access, MemoryUse use) {
  return use.is_combined && access.pattern == exec::Pattern::uniform;
}

}  // namespace

void Trail::add(const exec::Access& access, const Instruction& instruction, Coalescer& coalescer) {
  if (access.space == exec::Space::shared) return add_local(access, instruction, coalescer);
  if (access.space == exec::Space::cluster) [[unlikely]] {
    add_local(access, instruction, coalescer);
    Footprint& footprint = footprints_[added_ - 1];
    footprint.path = Footprint::Path::remote;
    unsigned sectors = 0;
    for (const LineAccess& line : coalescer.coalesce(access)) sectors += count_sectors(line.words);
    footprint.words = instruction.use.kind == MemoryUse::Kind::atomic ? std::popcount(access.lanes) : sectors;
    return;
  }
  std::span<const LineAccess> lines = coalescer.coalesce(access, instruction.stack);
  if (instruction.targets != nullptr) [[unlikely]] {
    const std::size_t fewest = lines.size();
    lines = coalescer.coalesce_copy(access, *instruction.targets, instruction.target_offset);
    instruction.tally[Counted::copy_requests] += lines.size();
    instruction.tally[Counted::copy_split_requests] += lines.size() - fewest;
  }
  if (instruction.is_packed) [[unlikely]]
    lines = coalescer.pack();
  // A copy that passes L1 by needs the banks only for its addresses.
  const unsigned passes = instruction.use.is_copy && instruction.use.is_volatile ? 1
                          : instruction.has_no_conflicts || instruction.is_packed
                              ? words_in(access)
                              : coalescer.passes(access, words_in(access));
  const Footprint::Path path = instruction.is_cached_constant       ? Footprint::Path::constant
                               : access.space == exec::Space::stack ? Footprint::Path::stack
                                                                    : Footprint::Path::global;
  const bool is_filtered = instruction.use.is_image && instruction.use.kind == MemoryUse::Kind::load;
  footprints_[added_++] = {path, static_cast<std::uint8_t>(passes),
                           is_filtered ? access.filter_turns : static_cast<std::uint8_t>(words_in(access)),
                           static_cast<std::uint8_t>(lines.size())};
  unsigned words = 0, sectors = 0;
  LineAccess* copy = lines_.extend(lines.size());
  for (const LineAccess& line : lines) {
    *copy++ = line;
    words += std::popcount(line.words);
    sectors += count_sectors(line.words);
  }
  lines_added_ += lines.size();
  if (path == Footprint::Path::constant) return;
  ++instruction.line.global_accesses;
  instruction.line.global_sectors += sectors;
  instruction.line.global_ideal_sectors += divide_up(words, kSectorBytes / 4);
  if (instruction.use.kind != MemoryUse::Kind::atomic || path != Footprint::Path::global) return;
  instruction.line.global_atomics += std::popcount(access.lanes);
  instruction.line.global_atomic_conflicts += coalescer.repeated_lanes(access);
  if (is_combined(access, instruction.use)) {
    operations_[0] = 1;
  } else {
    coalescer.count_atomic_operations(access, operations_);
  }
}

inline void Trail::add_local(const exec::Access& access, const Instruction& instruction,
                             Coalescer& coalescer) {
  const MemoryUse use = instruction.use;
  const unsigned fewest =
      use.blocks != 0 ? use.blocks : fewest_local_passes(access, use.kind == MemoryUse::Kind::load);
  unsigned passes = fewest;
  if (use.kind == MemoryUse::Kind::atomic) {
    coalescer.coalesce(access);
    instruction.line.local_atomics += std::popcount(access.lanes);
    instruction.line.local_atomic_conflicts += coalescer.repeated_lanes(access);
  }
  if (use.kind == MemoryUse::Kind::atomic && !use.counts_lanes && !is_combined(access, use)) {
    passes = std::max(passes, instruction.has_no_conflicts ? lanes_on_busiest_address(access)
                                                           : lanes_on_busiest_bank(access.low, access.lanes));
  } else if (!instruction.has_no_conflicts && !is_free_of_conflicts(access)) {
    if (use.blocks == 0) coalescer.coalesce(access);
    passes = use.blocks != 0 ? matrix_passes(access, use.blocks) : coalescer.passes(access, fewest);
  }
  ++instruction.line.local_accesses;
  instruction.line.local_passes += passes;
  instruction.line.local_ideal_passes += fewest;
  footprints_[added_++] = {Footprint::Path::local, static_cast<std::uint8_t>(passes), 1, 0};
}

}  // namespace warpsim::timing
