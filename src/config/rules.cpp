// What keys must satisfy together. The first rule that fails ends the check, so a rule may rely on those
// above.
#include "config/rules.hpp"

namespace warpsim::config {

void check_rules(const Config& config, const Require& require) {
  constexpr unsigned warp_size = 32;
  const auto& core = config.core;

  require(core.max_warps % core.subcores == 0, {"core.max_warps", "core.subcores"},
          "a core's warps must divide evenly among its sub-cores");
  require(core.max_group_size <= core.max_warps * warp_size, {"core.max_group_size", "core.max_warps"},
          "a core must hold the warps of the largest work-group");
  require(core.max_thread_registers * warp_size <= core.registers / core.subcores,
          {"core.max_thread_registers", "core.registers", "core.subcores"},
          "a sub-core's registers must hold one warp that uses the most");
}

}  // namespace warpsim::config
