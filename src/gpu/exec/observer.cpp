#include "exec/observer.hpp"

#include "exec/handlers.hpp"
#include "exec/ops/memory.hpp"

namespace warpsim::exec {
namespace {

void observe_and_run(Context& context, const Op& op, Mask lanes) {
  static const Handlers& plain = *find_handlers("auto");
  if (context.grid().observer() == nullptr) return plain[op.handler](context, op, lanes);
  Observer& observer = *context.grid().observer();
  if (op.opcode == Opcode::fence) {
    observer.before_fence(context, op, lanes);
  } else {
    ops::take_addresses(context, op);
    // Each block of a matrix has the addresses of eight lanes.
    const unsigned blocks =
        has_trait(op.opcode, kWholeWarp) ? std::max<int>(op.result_count, op.source_count - 1) : 4;
    observer.before_access(context, op, lanes & kAllLanes >> (kWarpSize - 8 * blocks));
  }
  plain[op.handler](context, op, lanes);
}

}  // namespace

Handlers observed_handlers(Handlers plain) {
  for (const Opcode opcode : {Opcode::load, Opcode::store, Opcode::atomic, Opcode::fence, Opcode::load_matrix,
                              Opcode::store_matrix}) {
    plain[static_cast<std::size_t>(opcode)] = observe_and_run;
  }
  return plain;
}

}  // namespace warpsim::exec
