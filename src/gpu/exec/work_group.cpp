#include "exec/work_group.hpp"

#include "exec/observer.hpp"

namespace warpsim::exec {

void WorkGroup::start(const Grid& grid, u64 number, std::shared_ptr<Cluster> cluster) {
  const Program& program = grid.program();
  const Dim3& groups = grid.shape().groups;
  const std::size_t count = grid.warps_per_group();
  const u64 row = number / groups[0];
  number_ = number;
  id_ = {static_cast<u32>(number % groups[0]), static_cast<u32>(row % groups[1]),
         static_cast<u32>(row / groups[1])};
  unfinished_ = count;
  if (std::exchange(is_as_started_, false) && grid_ == &grid) {
    std::ranges::fill(stacks_, Row{});
    std::ranges::fill(shared_, Row{});
    for (SparseStack& stack : sparse_stacks_) stack.reset(program.widest_stack_access);
    return;
  }
  const bool is_sparse = program.stack_bytes > kLargestDenseStack;
  grid_ = &grid;
  cluster_ = std::move(cluster);
  rank_ = cluster_ ? grid.turn_of_group(number) % grid.cluster_size() : 0;
  if (cluster_) cluster_->groups[rank_] = this;
  barriers_.reset(grid.cluster_size());
  outbox.clear();

  warps_.resize(count);
  registers_.resize(count * program.rows);
  predicates_.resize(count * program.predicates);
  stacks_.assign(is_sparse ? 0 : count * (program.stack_bytes / 4), Row{});
  sparse_stacks_.resize(is_sparse ? count : 0);
  for (SparseStack& stack : sparse_stacks_) stack.reset(program.widest_stack_access);
  shared_.assign(cluster_ ? 0 : divide_up<std::size_t>(grid.shared_bytes(), sizeof(Row)), Row{});
  shared_rows_ = cluster_ ? cluster_->shared(rank_) : shared_.data();
  connect_warps();
  for (Warp& warp : warps_) {
    warp.predicates[0] = kAllLanes;
    warp.paths.start(grid.lanes(warp.index));
    warp.spinning = {};
    warp.barrier_wait = {};
    warp.product_groups = 0;
    warp.is_woken = false;
  }
  observer_ = grid.observer();
  if (observer_ != nullptr) observer_->group_starts(*this);
}

void WorkGroup::connect_warps() {
  const Program& program = grid_->program();
  const std::size_t stack_rows = sparse_stacks_.empty() ? program.stack_bytes / 4 : 0;
  for (std::size_t index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    warp.registers = registers_.data() + index * program.rows;
    warp.predicates = predicates_.data() + index * program.predicates;
    warp.stack = stacks_.data() + index * stack_rows;
    warp.sparse_stack = sparse_stacks_.empty() ? nullptr : &sparse_stacks_[index];
    warp.group = this;
    warp.index = index;
  }
}

void WorkGroup::copy(const WorkGroup& other) {
  *this = other;
  observer_ = nullptr;
  if (cluster_)
    shared_.assign(shared_rows_, shared_rows_ + divide_up<std::size_t>(grid_->shared_bytes(), sizeof(Row)));
  shared_rows_ = shared_.data();
  connect_warps();
}

bool WorkGroup::has_state_of(const WorkGroup& other) const {
  return std::ranges::equal(warps_, other.warps_, {}, &Warp::paths, &Warp::paths) &&
         predicates_ == other.predicates_ && registers_ == other.registers_ && shared_ == other.shared_ &&
         stacks_ == other.stacks_ && sparse_stacks_ == other.sparse_stacks_ && barriers_ == other.barriers_;
}

std::byte* WorkGroup::shared_of(u32 rank) {
  if (rank == rank_) return shared();
  return rank < grid_->cluster_size() ? reinterpret_cast<std::byte*>(cluster_->shared(rank)) : nullptr;
}

void WorkGroup::warp_stopped(Warp& warp) {
  if (warp.paths.finished()) {
    --unfinished_;
    barriers_.warp_ended(*this);
    if (!finished()) return;
    if (cluster_ && cluster_->groups[rank_] == this) cluster_->groups[rank_] = nullptr;
    if (observer_ != nullptr) observer_->group_ends(*this);
  } else if (const auto arrival = warp.paths.arrival()) {
    barriers_.arrive(*this, warp, grid_->program().ops[arrival->first], arrival->second);
  }
}

void WorkGroup::wake(Token token) {
  for (Warp& warp : warps_) {
    if (warp.paths.unblock(token)) note_woken(warp);
  }
}

void WorkGroup::wake_all() {
  barriers_.reset(grid_->cluster_size());
  for (Warp& warp : warps_) {
    warp.barrier_wait = {};
    if (warp.paths.unblock_all()) note_woken(warp);
  }
}

void WorkGroup::deliver() {
  for (const Message& message : std::exchange(outbox, {})) {
    WorkGroup* to = cluster_ ? cluster_->groups[message.rank] : this;
    if (to == nullptr || to->finished()) continue;
    message.effect(*to);
    if (!to->outbox.empty()) to->deliver();
  }
}

}  // namespace warpsim::exec
