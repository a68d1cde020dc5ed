// Joins PTX that was compiled separately into one text.
#pragma once

#include <string>
#include <vector>

namespace warpsim::cuda {

/// One text comes back as it is. What is malformed is left for the parser to refuse. Throws Error if a name
/// has two definitions.
std::string link_ptx(std::vector<std::string> texts);

}  // namespace warpsim::cuda
