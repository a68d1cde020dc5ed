// The copy of its PTX that a cubin has for debuggers, if it was built with -lineinfo or -G.
#pragma once

#include <string>
#include <vector>

namespace warpsim::cuda {

/// One text for each file that went into it, without source lines. None if it is damaged.
std::vector<std::string> ptx_in_cubin(const char* bytes, std::size_t size);

}  // namespace warpsim::cuda
