// What a device says of itself.
#pragma once

#include "cuda/abi/attributes.hpp"

namespace warpsim::cuda {

/// They follow the configuration. A feature that we lack is 0.
int device_attribute(Attribute which, int ordinal);
unsigned bus_of(int ordinal);

}  // namespace warpsim::cuda
