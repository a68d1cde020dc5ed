// Tries a few groups of a launch before it runs, to see whether it is like one that has been timed.
#pragma once

#include <optional>

#include "sampling/recency.hpp"
#include "sampling/subject.hpp"
#include "sampling/work.hpp"

namespace warpsim::sampling {

/// Runs groups functionally. False if they failed, or wait for something outside them.
bool try_groups(const Subject& subject, Slice slice, const exec::Handlers& handlers,
                exec::Findings& findings);

/// It leaves memory as it was. Nothing, if the groups can't be tried.
std::optional<Sketch> scout(const Subject& subject, Recency& recency);

}  // namespace warpsim::sampling
