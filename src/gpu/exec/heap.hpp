// A kernel's malloc and free. Each is an atomic operation on the heap's first word, and so takes its turn
// among the others. Its operands are a size or an offset, and the heap's size. All the state is in the heap
// itself.
#pragma once

#include "exec/span.hpp"

namespace warpsim::exec {

/// How many of a heap's first bytes keep account of the rest.
u64 heap_account_bytes(u64 heap_bytes);

/// As update_span. The result of `allocate` is an offset into the heap, or 0 if there is no room.
void update_heap(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results);

}  // namespace warpsim::exec
