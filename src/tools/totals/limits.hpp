// How the limits that `sweep --what-if` lifts are put to a reader.
#pragma once

#include <string_view>

namespace warpsim::totals {

struct Limit {
  std::string_view key, name;
  std::string_view words;   ///< Completes "it would run twice as fast".
  std::string_view advice;  ///< How a programmer gets some of that gain.
};

/// A key of `ideal` that isn't here is shown as it is.
inline constexpr Limit limits[] = {
    {"ideal.l1", "L1 misses", "if every load hit in L1",
     "Load less: keep what is used again in registers or local memory, and give a work-group data that lies "
     "together."},
    {"ideal.l2", "L2 misses", "if nothing went to DRAM",
     "Work on pieces that fit in L2, fuse kernels that pass over the same data, or use smaller types."},
    {"ideal.dram_bandwidth", "DRAM bandwidth", "with unlimited DRAM bandwidth",
     "Move fewer bytes, and move them in long runs of addresses."},
    {"ideal.network_bandwidth", "network bandwidth", "with unlimited bandwidth between the cores and L2",
     "Send less to L2: reuse data within a work-group, and write whole sectors."},
    {"ideal.bank_conflicts", "bank conflicts", "without bank conflicts",
     "Pad the rows of local arrays by one element, or let neighbouring work-items take neighbouring words."},
    {"ideal.coalescing", "coalescing", "if every access coalesced",
     "Let neighbouring work-items take neighbouring addresses: change the layout, or go through local "
     "memory."},
};

constexpr Limit limit_of(std::string_view key) {
  for (const Limit& limit : limits) {
    if (limit.key == key) return limit;
  }
  return {key, key, key};
}

}  // namespace warpsim::totals
