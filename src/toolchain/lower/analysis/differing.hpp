// Which values ptxas can see to be the same in all lanes.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

/// For each register, whether lanes may differ. It takes no notice of branches, and so errs towards false.
std::vector<bool> find_differing(const Function& function);

}  // namespace warpsim::lower
