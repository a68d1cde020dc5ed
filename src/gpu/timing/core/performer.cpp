#include "timing/core/performer.hpp"

namespace warpsim::timing {
namespace {

/// Private memory has lines of its own, far from any buffer's.
constexpr Line kFirstStackLine = 0xc000'0000;
/// The driver gives each work-item at least 1 KiB, so the lines in use don't fall evenly on L2's slices.
constexpr Line kStackSpacing = 256;

}  // namespace

Performer::Performer(const config::Config& config, const exec::Handlers& handlers, unsigned core,
                     RecentAtomics& atomics, CoreHooks& hooks)
    : config_(config), core_(core), atomics_(atomics), hooks_(hooks), context_(handlers) {
  context_.log = &log_;
  context_.copies = &copies_;
  context_.core = core;
}

[[gnu::noinline]] void Performer::perform(ResidentWarp& warp, std::uint32_t end, Cycle now,
                                          Cycle window_end) {
  const TimedLaunch& launch = *warp.launch;
  const exec::Op* const ops = launch.grid.program().ops.data();
  const DecodedOp* const decoded = launch.steps.ops.data();
  exec::Paths& paths = warp.state->paths;
  const exec::Mask active = paths.active();
  context_.enter(*warp.state, launch.grid, warp.counters->findings);
  context_.clock = now;
  log_.set_time(now);

  std::uint32_t pc = paths.pc();
  if (decoded[pc].next_noted < end) warp.trail->preload_next();
  if (decoded[pc].next_noted + 1 < end) warp.preload_rows(decoded[pc].rows, window_end);
  while (pc < end && !warp.trail->is_full()) {
    for (const std::uint32_t stop = std::min(end, decoded[pc].next_noted); pc < stop; ++pc)
      context_.execute(ops[pc], active);
    if (pc == end) break;
    const DecodedOp& op = decoded[pc];
    if (!op.is_access) {
      const exec::Mask lanes = context_.execute(ops[pc++], active);
      (*warp.counters->tally)[op.is_fp64 ? Counted::fp64_guarded_off : Counted::fp32_guarded_off] +=
          std::popcount(active & ~lanes) * op.float_operations;
      continue;
    }
    under_way_ = {&warp, &op};
    context_.while_loading = &note_gather_;
    const exec::Mask lanes = context_.execute(ops[pc++], active);
    if (std::exchange(context_.while_loading, nullptr) != nullptr) note_access(warp, op, lanes, now);
    if (context_.is_deferred) [[unlikely]] {
      context_.is_deferred = false;
      warp.results_due = warp.group->results_due = window_end;
      break;
    }
  }
  paths.go_to(pc);
}

void Performer::note_access(ResidentWarp& warp, const DecodedOp& op, exec::Mask lanes, Cycle now) {
  exec::Access& access = context_.access;
  const bool has_addresses = op.memory.kind != MemoryUse::Kind::exchange && lanes != 0 && access.lanes != 0;
  if (hooks_.has_observers()) [[unlikely]]
    hooks_.keep_access(warp, has_addresses ? &access : nullptr);
  if (!has_addresses) return warp.trail->add_without_addresses();
  if (op.memory.is_image && access.tiling.row_pitch != 0) [[unlikely]] {
    exec::each_lane(access.lanes,
                    [&](unsigned lane) { access.set_address(lane, access.tiling(access.address(lane))); });
    access.pattern = exec::Pattern::scattered;
  }
  const exec::Grid& grid = context_.grid();
  Trail::Instruction instruction{op.memory, warp.counters->lines[op.line].counts, *warp.counters->tally,
                                 config_.ideal.bank_conflicts};
  if (access.space == exec::Space::constant) {
    instruction.is_cached_constant = config_.constant.caches_arguments ||
                                     grid.is_in_constant_bank(access.address(exec::first_lane(access.lanes)));
  } else if (op.memory.is_copy && op.memory.is_volatile && !config_.ideal.coalescing) [[unlikely]] {
    const exec::Op& copy = grid.program().ops[&op - warp.launch->steps.ops.data()];
    instruction.targets = &context_.row(copy.sources[2]);
    instruction.target_offset = copy.qualifiers.control;
  } else if (access.space == exec::Space::stack) {
    const unsigned place = warp.group->seat * grid.warps_per_group() + warp.state->index;
    const Line stride = round_up<Line>(grid.program().stack_bytes / 4, kStackSpacing);
    instruction.stack = kFirstStackLine + (place * config_.core.count + core_) * stride;
  }
  if (config_.ideal.coalescing && access.space != exec::Space::shared && access.space != exec::Space::cluster)
      [[unlikely]] {
    // Atomics keep their lines, and so does a load that has to wait for one.
    instruction.is_packed = op.memory.kind != MemoryUse::Kind::atomic && !instruction.is_cached_constant &&
                            atomics_.done(coalescer_.coalesce(access, instruction.stack), now) <= now;
  }
  warp.trail->add(access, instruction, coalescer_);
}

}  // namespace warpsim::timing
