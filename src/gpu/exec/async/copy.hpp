// A copy that has read its source, and has yet to complete. An engine that keeps no time completes it at
// once.
#pragma once

#include "exec/async/form.hpp"
#include "exec/cluster.hpp"

namespace warpsim::exec {

class Context;

struct AsyncCopy {
  struct Run {
    Address address;
    u32 bytes;
  };
  BulkForm form;
  std::vector<Run> runs;  ///< Of global memory.
  u32 bytes = 0;          ///< Of shared memory.
  std::vector<Message> completions;
};

/// Hands it to the engine, or completes it.
void start_copy(Context& context, AsyncCopy copy);
/// Those for the group itself take effect now, and the others are sent.
void complete_copy(WorkGroup& group, AsyncCopy& copy);

}  // namespace warpsim::exec
