// The names that people know C++ kernels by.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpsim::device {

/// By mangled name. It is `space::scale<float>`, and has a list of parameters only if it is overloaded.
/// A long one loses its namespaces and its innermost template arguments, and ends in a hash of the whole.
std::map<std::string, std::string> readable_names(const std::vector<std::string>& entries);

}  // namespace warpsim::device
