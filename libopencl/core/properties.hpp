// Lists of properties: pairs of a name and a value, ended by a zero.
#pragma once

#include <vector>

#include "opencl/core/api.hpp"

namespace warpsim::opencl {

/// Shows each pair to `take`, and returns a copy of the list for later queries. A name may appear only once.
template <typename T, typename Take>
std::vector<T> read_properties(const T* list, cl_int repeated, const Take& take) {
  if (list == nullptr) return {};
  std::size_t end = 0;
  for (; list[end] != 0; end += 2) {
    for (std::size_t earlier = 0; earlier < end; earlier += 2) require(list[earlier] != list[end], repeated);
    take(list[end], list[end + 1]);
  }
  return {list, list + end + 1};
}

}  // namespace warpsim::opencl
