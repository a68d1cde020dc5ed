// How many sectors of an allocation a launch touches, judged by a few of its groups and of the sectors.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "warpsim/addresses.hpp"

namespace warpsim::sampling {

class Footprint {
 public:
  /// Sectors are counted from the allocation's start, so that like uses of two are judged alike.
  void add(std::uint32_t sector, std::uint64_t group) {
    if (timing::scatter(sector, kOneIn) != 0) return;
    ++uses_;
    std::uint64_t& user = users_.try_emplace(sector, group).first->second;
    if (user == group || user == kSeveral) return;
    user = kSeveral;
    ++shared_;
  }

  /// Of those that are judged.
  double sectors() const { return static_cast<double>(users_.size()); }

  /// At most this share of the launch's uses are a sector's first, if it has `scale` times as many groups.
  double first_uses(double scale) const {
    return uses_ == 0 ? 1 : (sectors() - shared_ + shared_ / scale) / uses_;
  }

 private:
  static constexpr unsigned kOneIn = 32;
  static constexpr std::uint64_t kSeveral = ~std::uint64_t{0};

  std::unordered_map<std::uint32_t, std::uint64_t> users_;
  double uses_ = 0, shared_ = 0;
};

}  // namespace warpsim::sampling
