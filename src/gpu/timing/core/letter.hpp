// A message on its way to a work-group: from another of its cluster, or from itself at an earlier time.
#pragma once

#include "exec/cluster.hpp"
#include "timing/core/wait.hpp"

namespace warpsim::timing {

/// It names its work-group by number, because that may have ended when it comes.
struct Letter {
  Cycle time = 0;
  unsigned core = 0;
  std::uint64_t launch = 0, group = 0;
  std::function<void(exec::WorkGroup&)> effect;
};

}  // namespace warpsim::timing
