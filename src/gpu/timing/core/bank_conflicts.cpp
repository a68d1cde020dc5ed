#include "timing/core/bank_conflicts.hpp"

#include <algorithm>

namespace warpsim::timing {

using exec::Access;
using exec::kWarpSize;

namespace {

/// Whether each four neighbouring lanes have at most two addresses, so that one transfer serves twice the
/// lanes.
bool lanes_pair_up(const Access& access) {
  if (access.pattern == exec::Pattern::uniform) return true;
  if (access.lanes == exec::kAllLanes) {
    std::uint32_t differences = 0;
    for (unsigned lane = 0; lane < kWarpSize; lane += 2)
      differences |= access.low[lane] ^ access.low[lane + 1];
    if (differences == 0) return true;
  }
  for (unsigned first = 0; first < kWarpSize; first += 4) {
    const auto differs = [&](unsigned a, unsigned b) {
      return exec::has_lane(access.lanes, first + a) && exec::has_lane(access.lanes, first + b) &&
             access.low[first + a] != access.low[first + b];
    };
    if ((differs(0, 1) || differs(2, 3)) && (differs(0, 2) || differs(1, 3))) return false;
  }
  return true;
}

}  // namespace

unsigned fewest_local_passes(const Access& access, bool is_load) {
  const unsigned words = words_in(access);
  return words > 1 && is_load && lanes_pair_up(access) ? words / 2 : words;
}

bool is_free_of_conflicts(const Access& access) {
  if (access.pattern != exec::Pattern::scattered) return true;
  const std::uint32_t first = access.low[exec::first_lane(access.lanes)] & ~3U;
  std::uint32_t beyond = 0;
  if (access.lanes == exec::kAllLanes) {
    exec::all_lanes([&](unsigned lane) { beyond |= access.low[lane] - first; });
  } else {
    exec::each_lane(access.lanes, [&](unsigned lane) { beyond |= access.low[lane] - first; });
  }
  return beyond < 4 * kBanks;
}

unsigned matrix_passes(const Access& access, unsigned blocks) {
  constexpr std::size_t kLines = 8;
  unsigned passes = 0;
  for (const std::uint32_t* lines = access.low.lanes; lines != access.low.lanes + kLines * blocks;
       lines += kLines) {
    std::array<std::uint8_t, kLines> depths{};
    for (std::size_t i = 0; i < kLines; ++i) {
      std::uint8_t& depth = depths[lines[i] / 16 % kLines];
      depth += depth == 0 || std::find(lines, lines + i, lines[i]) == lines + i;
    }
    passes += std::ranges::max(depths);
  }
  return passes;
}

unsigned lanes_on_busiest_bank(const exec::Row& addresses, exec::Mask lanes) {
  std::array<std::uint8_t, kBanks> on_bank{};
  std::uint8_t most = 0;
  exec::each_lane(lanes,
                  [&](unsigned lane) { most = std::max(most, ++on_bank[addresses[lane] / 4 % kBanks]); });
  return most;
}

unsigned lanes_on_busiest_address(const Access& access) {
  int most = 0;
  exec::each_lane(access.lanes, [&](unsigned lane) {
    const exec::Mask same =
        exec::lanes_where([&](unsigned other) { return access.low[other] == access.low[lane]; });
    most = std::max(most, std::popcount(same & access.lanes));
  });
  return most;
}

}  // namespace warpsim::timing
