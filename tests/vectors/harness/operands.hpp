// The inputs of each case. Results are recorded for exactly these, so a change here needs a new recording.
#pragma once

#include "vectors/harness/form.hpp"

namespace warpsim::vectors {

/// Every pair of edge values for the first two operands, and seeded random values, in a seeded order.
Words inputs_for(const Form& form);

}  // namespace warpsim::vectors
