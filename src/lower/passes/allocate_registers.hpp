// Gives each virtual register a row or a predicate.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

/// ptxas keeps a stack pointer, sets two aside, and loses about one to the alignment of pairs.
inline constexpr int kReservedRegisters = 4;

/// The place of each register. Also sets the program's counts of rows, predicates and GPU registers.
std::vector<u32> allocate_registers(Function& function);

}  // namespace warpsim::lower
