// OpenCL C's and CUDA's printf: turns a kernel's format and arguments into text.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "support/units.hpp"

namespace warpsim::format {

/// Copies `size` bytes of simulated memory. False if they can't be read.
using MemoryReader = std::function<bool(Address address, void* into, std::size_t size)>;

/// The text of one call. The arguments lie one after another, each aligned to its size: scalars after C's
/// promotions, vectors as they are (three elements take the room of four), and strings as addresses.
/// Nothing, if the format is malformed or memory can't be read.
std::optional<std::string> kernel_printf(Address format, Address arguments, const MemoryReader& read);

/// CUDA's, which takes `*` for a width or precision, and prints a malformed conversion as it stands. It
/// counts the arguments.
std::optional<std::string> cuda_printf(Address format, Address arguments, const MemoryReader& read,
                                       unsigned& count);

std::optional<std::string> read_string(Address address, const MemoryReader& read);

}  // namespace warpsim::format
