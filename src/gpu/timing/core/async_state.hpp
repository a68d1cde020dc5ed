// What a core keeps of its warps' asynchronous work. It is made when the first such instruction issues.
#pragma once

#include "timing/core/batches.hpp"
#include "timing/core/bulk_engine.hpp"
#include "timing/core/clock_sag.hpp"

namespace warpsim::timing {

struct AsyncState {
  struct OfWarp {
    Batches& operator[](exec::Backlog kind) { return batches[static_cast<unsigned>(kind)]; }

    std::array<Batches, static_cast<unsigned>(exec::Backlog::end)> batches;
    const exec::Op* waits_at = nullptr;  ///< While it sleeps at a wait_for_copies.
    /// Arrivals at mbarriers, each with the number of the warp's copies that it still waits for.
    std::vector<std::pair<unsigned, exec::AsyncCopy>> arrivals;
  };

  /// A sub-core's, for wgmma.
  struct ProductQueue {
    Port pipe;
    std::deque<Cycle> ends;  ///< Of the latest.
  };

  AsyncState(const config::Config& config, LoadStoreUnit& memory)
      : warps(config.core.max_warps), products(config.core.subcores), engine(config, memory) {}

  Cycle next_event() const { return std::min(engine.next_event(), sag.next_pause()); }

  std::vector<OfWarp> warps;  ///< By slot.
  std::vector<ProductQueue> products;
  BulkEngine engine;
  ClockSag sag;
  unsigned open_copies = 0;  ///< Of cp.async, in the whole core.
};

}  // namespace warpsim::timing
