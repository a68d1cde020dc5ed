// The conditions under which saved samples stand for their application. They are lines of a file beside the
// samples, to which all its processes append.
#pragma once

#include "device/program.hpp"
#include "device/samples.hpp"

namespace warpsim::device {

/// Notes the keys that every application depends on, since they decide which of its calls succeed and when.
void note_limits(const config::Settings& settings);
/// No GPU can use these samples.
void note_unfit(const config::Settings& settings, const std::string& why);

/// Equal for two GPUs if they run the kernel as the same machine program, in groups up to the same size.
std::string lowered_digest(const Kernel& kernel);

}  // namespace warpsim::device
