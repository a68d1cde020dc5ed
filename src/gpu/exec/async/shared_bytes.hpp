// Bounds for the operations that reach shared memory in blocks, rather than lane by lane.
#pragma once

#include "exec/context.hpp"
#include "exec/generic_address.hpp"

namespace warpsim::exec {

/// Where these bytes of the group's own shared memory are, or null if they are out of bounds. As on the GPU,
/// the padding at its end can be used.
inline std::byte* find_shared(WorkGroup& group, u32 address, u32 size) {
  const u32 offset = address - kSharedStart;
  return u64{offset} + size <= round_up<u64>(group.grid().shared_bytes(), sizeof(Row))
             ? group.shared() + offset
             : nullptr;
}

inline void report_outside(const Context& context, const Op& op, unsigned lane, Address address,
                           Space space = Space::shared) {
  context.findings().add(context.pc_of(op), {1, context.work_item(lane), generic_address(space, address)});
}

}  // namespace warpsim::exec
