// Turns a launch's arguments into what the kernel reads and may touch.
#pragma once

#include "device/reach.hpp"
#include "exec/grid.hpp"

namespace warpsim::device {

exec::Bindings bind_arguments(const Launch& launch, Reach& reach, const config::Config& config);

/// The allocation that a launch finds at an address, or null.
std::shared_ptr<Allocation> allocation_at(const Launch& launch, Address address);
/// Its program's variables, and what its arguments point into, also from within a structure.
std::vector<std::shared_ptr<Allocation>> allocations_of(const Launch& launch);

}  // namespace warpsim::device
