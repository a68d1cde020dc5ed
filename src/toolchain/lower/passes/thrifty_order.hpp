// An order of a block's operations that needs few registers.
#pragma once

#include "lower/analysis/pressure.hpp"

namespace warpsim::lower {

/// What would take a register is put off until its result is needed, and what frees one goes ahead.
std::vector<Inst> thrifty_order(const Function& function, const std::vector<Inst>& code, Pressure pressure);

}  // namespace warpsim::lower
