#include "exec/work_group.hpp"

namespace warpsim::exec {

void WorkGroup::start(const Grid& grid, u64 number) {
  const Program& program = grid.program();
  const Dim3& groups = grid.shape().groups;
  const std::size_t count = grid.warps_per_group();
  const std::size_t stack_rows = program.stack_bytes / 4;
  grid_ = &grid;
  number_ = number;
  id_ = {static_cast<u32>(number % groups[0]), static_cast<u32>(number / groups[0] % groups[1]),
         static_cast<u32>(number / groups[0] / groups[1])};
  unfinished_ = count;
  at_barrier_ = 0;

  warps_.resize(count);
  registers_.resize(count * program.rows);
  predicates_.resize(count * program.predicates);
  stacks_.assign(count * stack_rows, Row{});
  shared_.assign(divide_up<std::size_t>(grid.shared_bytes(), sizeof(Row)), Row{});
  for (u32 index = 0; index < count; ++index) {
    Warp& warp = warps_[index];
    warp.registers = registers_.data() + std::size_t{index} * program.rows;
    warp.predicates = predicates_.data() + std::size_t{index} * program.predicates;
    warp.predicates[0] = kAllLanes;
    warp.stack = stacks_.data() + index * stack_rows;
    warp.group = this;
    warp.index = index;
    warp.paths.start(grid.lanes(index));
  }
}

bool WorkGroup::warp_stopped(const Warp& warp) {
  if (warp.paths.finished()) {
    --unfinished_;
  } else {
    ++at_barrier_;
  }
  if (at_barrier_ == 0 || at_barrier_ < unfinished_) return false;
  at_barrier_ = 0;
  for (Warp& waiting : warps_) waiting.paths.leave_barrier();
  return true;
}

}  // namespace warpsim::exec
