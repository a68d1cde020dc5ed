#include "exec/ops/locate.hpp"

namespace warpsim::exec::ops {

[[gnu::noinline]] void report_bad_access(Context& context, const Op& op, Mask lanes) {
  const unsigned lane = first_lane(lanes);
  const BadAccesses accesses{static_cast<u64>(std::popcount(lanes)), context.work_item(lane),
                             context.access.address(lane)};
  context.findings().add(context.pc_of(op), accesses);
  context.access.lanes &= ~lanes;
}

}  // namespace warpsim::exec::ops
