#include "exec/findings.hpp"

namespace warpsim::exec {

void Findings::add(u32 pc, const BadAccesses& more) {
  BadAccesses& known = bad_accesses[pc];
  const u64 total = known.count + more.count;
  if (known.count == 0 || more.who < known.who) known = more;
  known.count = total;
}

void Findings::merge(const Findings& other) {
  warp_instructions += other.warp_instructions;
  thread_instructions += other.thread_instructions;
  for (const auto& [pc, accesses] : other.bad_accesses) add(pc, accesses);
  for (const auto& [group, text] : other.printed) printed[group] += text;
  failed_assertions.insert(other.failed_assertions.begin(), other.failed_assertions.end());
  if (other.halt) std::tie(halt, waiting) = std::tie(other.halt, other.waiting);
  if (other.trap && (!trap || *other.trap < *trap)) trap = other.trap;
}

}  // namespace warpsim::exec
