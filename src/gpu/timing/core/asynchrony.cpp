// How a core issues asynchronous instructions, and what it does when they complete.
#include "timing/core/core.hpp"
#include "timing/core/tensor_timing.hpp"

namespace warpsim::timing {
namespace {

using exec::Backlog;

/// The number of groups that a wait lets remain.
std::uint32_t groups_left(const ResidentWarp& warp, const exec::Op& wait) {
  return warp.launch->grid.constants()[wait.sources[0].index()][0];
}

/// The hardware's instruction is the whole warp's, so lanes that store the same bytes make one copy.
bool is_same_store(const exec::AsyncCopy& a, const exec::AsyncCopy& b) {
  return a.form.direction == exec::BulkForm::Direction::store &&
         a.form.update == exec::BulkForm::Update::none &&
         std::ranges::equal(a.runs, b.runs, [](exec::AsyncCopy::Run x, exec::AsyncCopy::Run y) {
           return x.address == y.address && x.bytes == y.bytes;
         });
}

}  // namespace

AsyncState& Core::async() {
  if (!async_) async_ = std::make_unique<AsyncState>(config_, memory_);
  return *async_;
}

[[gnu::noinline]] void Core::issue_async(ResidentWarp& warp, const exec::Op& op, Cycle now) {
  const Step& step = *warp.step;
  AsyncState::OfWarp& own = async().warps[warp.slot];
  // Nothing may read a wgmma's results before it has waited for them, so they needn't be late.
  const Wait results(op.opcode == exec::Opcode::group_product ? now : warp.chain, step.blame);
  for (const Operand result : warp.launch->steps.ops[step.pc].all_results) warp.scoreboard[result] = results;

  if (op.opcode == exec::Opcode::group_product)
    queue_product(warp, exec::MatrixForm::of(op.qualifiers.control), now);
  if (op.opcode == exec::Opcode::commit_group) own[op.qualifiers.as<Backlog>()].commit();
  if (op.opcode == exec::Opcode::wait_for_copies) {
    warp.hold = Wait(own[op.qualifiers.as<Backlog>()].drain(groups_left(warp, op)), step.blame);
    if (warp.hold.is_open()) own.waits_at = &op;
  }
  std::vector<exec::AsyncCopy>& copies = performer_.copies();
  if (op.opcode == exec::Opcode::copy_bulk)
    copies.erase(std::ranges::unique(copies, is_same_store).begin(), copies.end());
  for (exec::AsyncCopy& copy : copies) {
    if (op.opcode == exec::Opcode::copy_bulk) {
      start_bulk_copy(warp, std::move(copy), now);
    } else if (const Batches::Batch earlier = own[Backlog::copies].all(); earlier.open != 0) {
      own.arrivals.emplace_back(earlier.open, std::move(copy));
    } else {
      complete(*warp.group, copy, std::max(earlier.done, now + 1), now);
    }
  }
  copies.clear();
  follow_up(*warp.group, std::max(now, warp.memory_passed), now);
}

[[gnu::noinline]] Cycle Core::async_wait_ends(const ResidentWarp& warp, const exec::Op& op, Cycle now) {
  if (op.opcode == exec::Opcode::mbarrier_wait) return now + config_.bulk.mbarrier_latency;
  return std::max(async().warps[warp.slot][Backlog::products].drain(groups_left(warp, op)),
                  now + config_.control.branch_latency);
}

// The four warps of a wgmma read its operands from shared memory together, so each pays for a quarter.
void Core::queue_product(ResidentWarp& warp, exec::MatrixForm form, Cycle now) {
  constexpr double kWarpsInTeam = 4;
  const double lines = form.columns() / kWarpsInTeam + (form.a_is_in_registers != 0 ? 0 : form.rows());
  const Ticks reading = Ticks::of(lines * form.words * 4 / kLineBytes);
  const Ticks computing = Ticks::of(std::max(peak_cycles(form, config_), config_.tensor.least_interval));
  AsyncState::ProductQueue& queue = async().products[warp.subcore];
  queue.pipe.reserve(now, computing);
  queue.pipe.hold_until(memory_.lend_banks(now, reading, *warp.counters->tally));
  warp.counters->busy[Pipe::tensor] += computing.ceil() - warp.step->interval;
  async().warps[warp.slot][Backlog::products].add(queue.pipe.free_at() + config_.tensor.group_latency);

  queue.ends.push_back(queue.pipe.free_at());
  if (queue.ends.size() <= config_.tensor.queue) return;
  warp.hold = Wait(queue.ends.front(), warp.step->blame);
  queue.ends.pop_front();
}

void Core::start_bulk_copy(ResidentWarp& warp, exec::AsyncCopy copy, Cycle now) {
  using Direction = exec::BulkForm::Direction;
  Tally& tally = *warp.counters->tally;
  ++tally[Counted::bulk_copies];
  if (copy.form.direction == Direction::load) tally[Counted::bulk_load_bytes] += copy.bytes;
  if (copy.form.direction == Direction::store) {
    tally[Counted::bulk_store_bytes] += copy.bytes;
    async().warps[warp.slot][Backlog::bulk_copies].add(kNever);
  }
  // Its lanes take turns.
  const Cycle turn = std::max(now, warp.hold.until());
  warp.hold = Wait(turn + config_.bulk.issue_cycles, warp.step->blame);
  ++warp.group->open_loads;
  async().engine.add({std::move(copy), &warp, warp.step, turn + 1 + config_.bulk.latency});
  next_arrival_ = std::min(next_arrival_, async().engine.next_event());
}

[[gnu::noinline]] void Core::copy_issued(ResidentWarp& warp, Cycle done) {
  async().warps[warp.slot][Backlog::copies].add(done);
  async().open_copies += done == kNever;
}

[[gnu::noinline]] void Core::copy_answered(ResidentWarp* warp, Cycle done, Cycle now) {
  if (warp == nullptr) return async_->engine.answered(done);
  --async_->open_copies;
  std::erase_if(async_->warps[warp->slot].arrivals, [&](std::pair<unsigned, exec::AsyncCopy>& arrival) {
    if (--arrival.first == 0) complete(*warp->group, arrival.second, done, now);
    return arrival.first == 0;
  });
  async_->warps[warp->slot][Backlog::copies].finish(done);
  copy_finished(*warp, now);
}

void Core::note_product(const ResidentWarp& warp, Cycle now) {
  const exec::Grid& grid = warp.launch->grid;
  const auto form = exec::MatrixForm::of(grid.program().ops[warp.step->pc].qualifiers.control);
  const double spread = std::min(static_cast<double>(grid.group_count()) / config_.core.count, 1.0);
  async().sag.note(peak_cycles(form, config_), spread, now);
  next_arrival_ = std::min(next_arrival_, async_->next_event());
}

void Core::run_async(Cycle now) {
  BulkEngine& engine = async_->engine;
  if (async_->sag.next_pause() <= now && residents_.empty()) async_->sag = {};
  if (async_->sag.next_pause() <= now) {
    const Cycle cycles = async_->sag.take_pause(config_, now);
    for (Subcore& subcore : subcores_) subcore.pause(now, cycles);
    for (AsyncState::ProductQueue& queue : async_->products) queue.pipe.reserve(now, Ticks::whole(cycles));
    memory_.pause(now, cycles);
    engine.pause(now, cycles);
  }
  while (engine.next_event() <= now) {
    engine.send(now);
    note_memory_use();
  }
  while (std::optional<BulkEngine::Job> job = engine.take_finished()) {
    if (job->copy.form.direction == exec::BulkForm::Direction::store)
      async_->warps[job->warp->slot][Backlog::bulk_copies].finish(job->done);
    complete(*job->warp->group, job->copy, std::max(job->done, now), now);
    copy_finished(*job->warp, now);
  }
}

void Core::copy_finished(ResidentWarp& warp, Cycle now) {
  AsyncState::OfWarp& own = async_->warps[warp.slot];
  if (const exec::Op* wait = own.waits_at) {
    warp.hold = Wait(own[wait->qualifiers.as<Backlog>()].drain(groups_left(warp, *wait)), warp.hold.blame());
    if (!warp.hold.is_open()) {
      own.waits_at = nullptr;
      await_step(warp, now);
    }
  }
  --warp.group->open_loads;
  residents_.leave_if_done(*warp.group, now);
}

void Core::complete(ResidentGroup& group, exec::AsyncCopy& copy, Cycle done, Cycle now) {
  const Residency& residency = group.residency;
  for (exec::Message& message : copy.completions) {
    if (message.rank == group.state.rank()) {
      post_letter({done, number_, residency.launch->number, residency.group, std::move(message.effect)});
    } else {
      group.state.send(std::move(message));
    }
  }
  follow_up(group, done, now);
}

}  // namespace warpsim::timing
