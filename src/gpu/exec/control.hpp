// The operations that change where a warp goes next.
#pragma once

#include "exec/async/handlers.hpp"
#include "exec/context.hpp"
#include "exec/meeting.hpp"

namespace warpsim::exec {

enum class Flow : std::uint8_t {
  running,
  spinning,  ///< Running, but it polls memory: others must run before it gets anywhere.
  stopped,   ///< It has finished, waits at a barrier or is blocked. Tell its group.
  trapped,
};

/// Performs a control operation at the running warp's place. If lanes go round a loop that may spin, it calls
/// `after_lap()`, which says whether other warps should have a turn.
template <typename AfterLap>
inline Flow steer(Context& context, const Op& op, AfterLap after_lap) {
  Paths& paths = context.warp().paths;
  const Mask lanes = paths.active() & context.predicate(op.guard);
  if (op.opcode == Opcode::branch) {
    paths.branch(lanes, op.qualifiers.control);
    return op.qualifiers.may_spin && lanes != 0 && after_lap() ? Flow::spinning : Flow::running;
  }
  if (lanes == 0) {
    paths.go_to(paths.pc() + 1);
  } else if (op.opcode == Opcode::barrier) {
    paths.wait_at_barrier();
  } else if (op.opcode == Opcode::meet) {
    meet(context);
  } else if (op.opcode == Opcode::exit) {
    paths.exit(lanes);
  } else if (has_trait(op.opcode, kAsynchronous)) {
    await(context, op);
  } else {
    if (!context.findings().trap)
      context.findings().trap = {context.work_item(first_lane(lanes)), paths.pc()};
    return Flow::trapped;
  }
  return paths.active() != 0 ? Flow::running : Flow::stopped;
}

inline Flow steer(Context& context, const Op& op) {
  return steer(context, op, [&] { return context.warp().spinning.after_lap(context); });
}

}  // namespace warpsim::exec
