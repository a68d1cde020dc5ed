// How the lanes of an access fall on the 32 banks of 4 bytes that L1 and local memory share.
#pragma once

#include "exec/access.hpp"

namespace warpsim::timing {

inline constexpr unsigned kBanks = 32;

inline unsigned bank_of(const exec::Access& access, unsigned lane) { return access.low[lane] / 4 % kBanks; }

/// In each lane. A pass moves one of them, so this is also the fewest passes that an access takes.
inline unsigned words_in(const exec::Access& access) { return (access.size + 3U) / 4; }
/// Local memory needs half as many for a wide load whose neighbouring lanes share addresses.
unsigned fewest_local_passes(const exec::Access& access, bool is_load);

/// A quick test, which can miss some: whether an access to local memory takes the fewest passes.
bool is_free_of_conflicts(const exec::Access& access);

/// Of ldmatrix or stmatrix, whose blocks each take at least a pass.
unsigned matrix_passes(const exec::Access& access, unsigned blocks);

/// The most of these lanes that are on one bank, whatever their addresses.
unsigned lanes_on_busiest_bank(const exec::Row& addresses, exec::Mask lanes);
unsigned lanes_on_busiest_address(const exec::Access& access);

}  // namespace warpsim::timing
