// Accesses of shared memory whose addresses name a group of the cluster. The usual paths take those to be out
// of bounds, and so pay nothing for them.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

/// Where these bytes of the cluster's shared memory are, or null if they are out of bounds.
std::byte* find_in_cluster(WorkGroup& group, u32 address, u32 size);

/// Of these lanes of `context.access`, those whose address names a group, and is within its shared memory.
Mask lanes_in_cluster(const Context& context, const Op& op, Mask lanes);

/// Performs the operation for such lanes. With a log, another group's memory is treated as global memory is
/// by a volatile access.
void access_cluster(Context& context, const Op& op, Mask lanes, const RowsIn& data);

}  // namespace warpsim::exec::ops
