// Buffers take the host's memory only when touched, and Linux kills a process that touches more than there
// is.
#pragma once

#include <cstddef>

namespace warpsim::opencl {

/// Call before writing a whole range. Throws std::bad_alloc if the pages of it that aren't yet in memory
/// exceed what the machine, or the process's control group, has left. Small ranges aren't checked.
void require_host_memory(const std::byte* first, std::size_t size);

}  // namespace warpsim::opencl
