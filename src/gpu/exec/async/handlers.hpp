// The asynchronous operations, and those that wait for them.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec {

/// Changes an mbarrier's counts, ends its phase if nothing is left, and returns what it was.
u64 update_mbarrier(WorkGroup& group, u32 address, i32 arrivals, i32 bytes, bool drops = false);
/// The parity of the phase that it is in. It must be within shared memory.
u32 phase_of(const std::byte* mbarrier);

/// Performs an mbarrier_wait or a wait_for_products at the running warp's place. mbarrier_wait has the
/// sources of mbarrier_test. wait_for_products has how many groups may be left, and waits for the other warps
/// that share its products to have begun the rest.
void await(Context& context, const Op& op);

namespace ops {

/// Sources: the address, the arrivals, and the bytes to expect. The results are its old state, if any.
void mbarrier_update(Context& context, const Op& op, Mask lanes);
/// Sources: the address, and a phase's parity. Result: whether that phase is over.
void mbarrier_test(Context& context, const Op& op, Mask lanes);

/// cp.async. Sources: the global address, the shared one, and how many bytes aren't zeros. Control is added
/// to the shared address.
void copy_async(Context& context, const Op& op, Mask lanes);
/// cp.async.bulk and its kin: see BulkForm.
void copy_bulk(Context& context, const Op& op, Mask lanes);

void commit_group(Context& context, const Op& op, Mask lanes);
void wait_for_copies(Context& context, const Op& op, Mask lanes);

}  // namespace ops
}  // namespace warpsim::exec
