// Which devices hold each part of a buffer. There is one copy of the data, so this only decides what is paid.
#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "support/units.hpp"

namespace warpsim::opencl {

class Residency {
 public:
  /// Notes a device's use of a range. Returns how many bytes only other devices held. Bytes that no device
  /// has used yet count as being wherever they are first needed.
  std::uint64_t use(unsigned device, std::size_t offset, std::size_t size, bool writes) {
    const auto first = split(offset);
    const auto last = split(offset + size);
    std::uint64_t missing = 0;
    for (auto part = first; part != last; ++part) {
      auto& holders = part->second;
      if (!holders.empty() && !holders.contains(device)) missing += std::next(part)->first - part->first;
      if (writes) holders.clear();
      holders.insert(device);
    }
    if (writes && first != last) parts_.erase(std::next(first), last);
    return missing;
  }

  Nanoseconds arrival{};  ///< When the latest migration ends.

 private:
  using Parts = std::map<std::size_t, std::set<unsigned>>;

  Parts::iterator split(std::size_t offset) {
    if (parts_.empty()) parts_[0] = {};
    return parts_.try_emplace(offset, std::prev(parts_.upper_bound(offset))->second).first;
  }

  Parts parts_;  ///< Each part reaches from its key to the next.
};

}  // namespace warpsim::opencl
