// Whether what a kernel loads can change its timing. If not, a sample of it needs none of its memory.
#pragma once

#include "exec/program.hpp"

namespace warpsim::sampling {

/// False only if no loaded value can reach a guard, a branch or an address.
bool depends_on_data(const exec::Program& program);

}  // namespace warpsim::sampling
