#include "timing/core/load_store_unit.hpp"

namespace warpsim::timing {
namespace {

using UseKind = MemoryUse::Kind;

constexpr unsigned kConstantWays = 4;

bool is_combined(const LoadStoreUnit::Instruction& instruction) {
  return instruction.use.is_combined && instruction.access.pattern == exec::Pattern::uniform;
}

/// True if the words were there.
bool find_or_insert(TagArray& tags, LineAccess access) {
  const TagArray::Key key = tags.key(access.line, access.line);
  if ((access.words & ~tags.look_up(key)) == 0) return true;
  tags.insert(key, access.words);
  return false;
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const config::Config& config, const Layout& layout, unsigned core)
    : config_(config),
      tag_(Ticks::of(1 / config.l1.tags_per_cycle)),
      fill_(Ticks::of(config.l1.fill_cycles)),
      barrier_(Ticks::of(config.control.barrier_passes)),
      l1_(config, layout, core),
      constants_(kConstantWays, "lru"),
      outer_constants_(kConstantWays, "lru") {}

void LoadStoreUnit::reset(std::uint64_t l1_bytes) {
  l1_.reset(l1_bytes);
  constants_are_stale_ = true;
}

LoadStoreUnit::Outcome LoadStoreUnit::issue(const Instruction& instruction, Cycle now) {
  if (instruction.use.kind == UseKind::exchange)
    return use_banks(instruction, now, Ticks::whole(1), config_.local.latency + 1);
  if (instruction.use.kind == UseKind::image_load) {
    const Ticks busy = Ticks::whole(config_.texture.interval);
    instruction.counters.texture_busy += busy;
    return access_global(instruction, texture_port_.reserve(now, busy), config_.texture.latency);
  }
  const exec::Space space = instruction.access.space;
  if (space == exec::Space::shared) return access_local(instruction, now);
  if (space == exec::Space::constant && (instruction.in_constant_bank || config_.constant.caches_arguments)) {
    return access_constant(instruction, now);
  }
  return access_global(instruction, now, 0);
}

LoadStoreUnit::Outcome LoadStoreUnit::use_banks(const Instruction& instruction, Cycle now, Ticks busy,
                                                Cycle latency) {
  instruction.counters.load_store_busy += busy;
  const Cycle start = banks_.reserve(now, busy);
  return {start, start + busy.ceil(), start + latency};
}

LoadStoreUnit::Outcome LoadStoreUnit::access_local(const Instruction& instruction, Cycle now) {
  const exec::Access& access = instruction.access;
  const MemoryUse use = instruction.use;
  const bool is_load = use.kind == UseKind::load;
  const unsigned fewest = fewest_local_passes(access, is_load);
  unsigned passes = fewest;
  if (use.kind == UseKind::atomic && !use.counts_lanes && !is_combined(instruction)) {
    passes = std::max(passes, lanes_on_busiest_bank(access));
  } else if (!is_free_of_conflicts(access)) {
    coalescer_.coalesce(access);
    passes = coalescer_.passes(access, fewest);
  }
  ++instruction.line.local_accesses;
  instruction.line.local_passes += passes;
  instruction.line.local_ideal_passes += fewest;
  return use_banks(instruction, now, Ticks::whole(passes),
                   config_.local.latency + (passes - 1) * config_.l1.pass_latency);
}

// The constant cache serves one address at a time, and fetches what it lacks through L1.
LoadStoreUnit::Outcome LoadStoreUnit::access_constant(const Instruction& instruction, Cycle now) {
  if (std::exchange(constants_are_stale_, false)) {
    constants_.reset(config_.constant.cache_size);
    outer_constants_.reset(config_.constant.outer_size);
  }
  unsigned words = 0;
  bool hits = true, hits_outer = true;
  for (const LineAccess& line : coalescer_.coalesce(instruction.access)) {
    words += std::popcount(line.words);
    if (find_or_insert(constants_, {line.line, whole_bursts(line.words)})) continue;
    hits = false;
    hits_outer &= find_or_insert(outer_constants_, {line.line, ~Words{0}});
  }
  const unsigned addresses = divide_up(words, words_in(instruction.access));
  const Ticks busy = Ticks::whole(addresses * config_.constant.interval);
  instruction.counters.constant_busy += busy;
  const Cycle start = constant_port_.reserve(now, busy);
  if (!hits_outer) return access_global(instruction, start, 0);
  const Cycle latency = config_.constant.latency + (hits ? 0 : config_.constant.outer_latency);
  return {start, start, start + latency + (addresses - 1) * config_.constant.interval};
}

LoadStoreUnit::Outcome LoadStoreUnit::access_global(const Instruction& instruction, Cycle now,
                                                    unsigned extra_latency) {
  const exec::Access& access = instruction.access;
  const bool is_load = instruction.use.kind == UseKind::load || instruction.use.kind == UseKind::image_load;
  const std::span<const LineAccess> lines = coalescer_.coalesce(access, instruction.stack);
  if (lines.size() > 1 && !last_hit_) {
    for (const LineAccess& line : lines) l1_.prefetch(line.line);
  }
  // Writes spend a pass on their addresses.
  const unsigned passes = coalescer_.passes(access, words_in(access)) + (is_load ? 0 : 1);
  const Ticks busy = std::max(tag_ * lines.size(), Ticks::whole(passes));
  // A load that missed makes its passes again once its last line has come.
  const unsigned latency =
      config_.l1.latency + extra_latency + (passes - 1) * config_.l1.pass_latency + (busy.floor() - passes);
  Outcome outcome = use_banks(instruction, now, busy, latency);

  const L1Cache::Token token = open_.add({instruction.owner, 0, latency, outcome.ready});
  unsigned awaited = 0, fetched = 0, words = 0;
  const Ticks queued = l1_.queue().time_queued();
  Ticks looked_up = Ticks::whole(outcome.started);
  for (const LineAccess& line : lines) {
    const L1Cache::Lookup lookup =
        access_line(instruction, line, {looked_up.floor(), instruction.launch, token});
    awaited += lookup.waits;
    fetched += lookup.fetched != 0;
    looked_up += tag_;
    words += std::popcount(line.words);
    instruction.line.global_sectors += count_sectors(line.words);
  }
  ++instruction.line.global_accesses;
  instruction.line.global_ideal_sectors += divide_up(words, kSectorBytes / 4);
  // Lines that come or go keep the banks busy. Each store that joins no other pushes an older one out.
  const Ticks moving = is_load ? fill_ * fetched : l1_.queue().time_queued() - queued;
  if (moving > Ticks::whole(passes)) use_banks(instruction, now, moving - Ticks::whole(passes), 0);
  banks_.hold_until(l1_.queue().moves_up_at());

  last_hit_ = is_load && awaited == 0;
  if (awaited == 0) {
    open_.remove(token);
  } else {
    await_lines(instruction, token, awaited);
    outcome.ready = kNever;
  }
  return outcome;
}

void LoadStoreUnit::await_lines(const Instruction& instruction, L1Cache::Token token, unsigned lines) {
  // Once the warp's last miss has completed, its token may have gone to anyone.
  OpenLoad& before = open_[std::exchange(instruction.last_miss, token)];
  const bool follows = before.awaited != 0 && before.owner.warp == instruction.owner.warp;
  if (follows) before.follower = token;
  open_[token].awaited = lines + follows;
}

L1Cache::Lookup LoadStoreUnit::access_line(const Instruction& instruction, LineAccess line,
                                           L1Cache::Occasion occasion) {
  const MemoryUse use = instruction.use;
  if (use.kind == UseKind::store) {
    l1_.store(line, occasion);
    return {false, 0};
  }
  if (use.kind == UseKind::atomic) {
    const unsigned operations =
        is_combined(instruction) ? 1 : coalescer_.atomic_operations(instruction.access, line);
    l1_.pass_on(line, use.has_result ? Packet::Kind::atomic : Packet::Kind::reduction, operations, occasion);
    return {use.has_result, 0};
  }
  const unsigned sectors = count_sectors(line.words);
  L1Cache::Lookup lookup{true, sectors};
  if (use.is_volatile && instruction.access.space == exec::Space::global) {
    l1_.pass_on(line, Packet::Kind::uncached_read, 0, occasion);
  } else {
    lookup = l1_.load(line, occasion);
  }
  if (instruction.access.space != exec::Space::stack) {
    instruction.counters.l1_load_sectors += sectors;
    instruction.counters.l1_load_hits += sectors - lookup.fetched;
  }
  return lookup;
}

}  // namespace warpsim::timing
