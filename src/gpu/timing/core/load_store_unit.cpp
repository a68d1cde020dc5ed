#include "timing/core/load_store_unit.hpp"

#include "support/fastest.hpp"

namespace warpsim::timing {
namespace {

using UseKind = MemoryUse::Kind;
using Path = Footprint::Path;

constexpr unsigned kConstantWays = 4;

/// True if the words were there.
bool find_or_insert(PackedTags& tags, LineAccess access, Tally& tally) {
  const PackedTags::Key key = tags.key(access.line, access.line);
  if ((access.words & ~tags.look_up(key)) == 0) return true;
  tally[Counted::constant_evictions] += tags.insert(key, access.words).exists;
  return false;
}

/// How many look-ups could be made in the time that the busiest bank of tags takes. The hash gives an H100's
/// times for `l1.load`, whose lines are within 128 KiB.
std::size_t tag_turns(std::span<const LineAccess> lines, unsigned banks) {
  std::uint32_t depths = 0;  // A byte for each bank.
  for (const LineAccess& line : lines) {
    // Two parities, one in each half of a word, in steps that the host can take for many lines at once.
    const Line low = line.line & 0x6db6dbb5, high = line.line & 0xb6db6dda;
    std::uint32_t both = ((low ^ low >> 16) & 0xffff) | ((high ^ high << 16) & 0xffff0000);
    for (const unsigned shift : {8, 4, 2, 1}) both ^= both >> shift;
    depths += 1U << 8 * (((both >> 15 & 2) | (both & 1)) & (banks - 1));
  }
  return std::size_t{banks} * std::ranges::max(std::bit_cast<std::array<std::uint8_t, 4>>(depths));
}

}  // namespace

LoadStoreUnit::LoadStoreUnit(const config::Config& config, unsigned core, std::vector<CacheWatcher*> watchers,
                             std::pmr::memory_resource* arena)
    : config_(config),
      tag_(Ticks::of(1 / config.l1.tags_per_cycle)),
      fill_(Ticks::of(config.l1.fill_cycles)),
      barrier_(Ticks::of(config.control.barrier_passes)),
      atomics_(config.l2.latency),
      l1_(config, core, std::move(watchers), arena),
      constants_(kConstantWays),
      outer_constants_(kConstantWays) {}

void LoadStoreUnit::release_requests(Cycle now) {
  l1_.queue().release(now);
  banks_.hold_until(l1_.queue().moves_up_at());
}

void LoadStoreUnit::reset(std::uint64_t l1_bytes) {
  l1_.reset(l1_bytes);
  constants_are_stale_ = true;
}

LoadStoreUnit::Outcome LoadStoreUnit::issue(const Instruction& instruction) {
  const Cycle now = instruction.issued;
  const Footprint& footprint = instruction.footprint;
  if (footprint.is_in_core()) return issue_in_core(footprint, instruction.tally, now);
  if (footprint.path == Path::constant) return access_constant(instruction, now);
  if (footprint.path == Path::remote) [[unlikely]]
    return access_remote(instruction, now);
  if (!instruction.use.is_image) return access_global(instruction, now, 0);
  constexpr double kUsualTurns = 8;
  const double turns = instruction.use.kind == UseKind::store ? kUsualTurns : footprint.words;
  const Ticks busy = Ticks::of(config_.texture.interval * std::max(turns / kUsualTurns, 1.0));
  instruction.tally.add(Counted::texture_busy, busy);
  return access_global(instruction, texture_port_.reserve(now, busy), config_.texture.latency);
}

// The other core's banks are not held up.
LoadStoreUnit::Outcome LoadStoreUnit::access_remote(const Instruction& instruction, Cycle now) {
  const Footprint& footprint = instruction.footprint;
  const Ticks moving = Ticks::of(config_.local.remote_interval * footprint.words);
  const Cycle start = remote_port_.reserve(now, std::max(moving, Ticks::whole(footprint.passes)));
  Outcome outcome = use_banks(instruction.tally, now, Ticks::whole(footprint.passes), 0);
  outcome.started = std::max(outcome.started, start);
  outcome.passed = std::max(outcome.passed, remote_port_.free_at());
  outcome.ready = outcome.passed + config_.local.remote_latency;
  return outcome;
}

// The constant cache serves one address at a time, and fetches what it lacks through L1.
LoadStoreUnit::Outcome LoadStoreUnit::access_constant(const Instruction& instruction, Cycle now) {
  if (std::exchange(constants_are_stale_, false)) {
    constants_.reset(config_.constant.cache_size);
    outer_constants_.reset(config_.constant.outer_size);
  }
  unsigned words = 0;
  bool hits = true, hits_outer = true;
  for (const LineAccess& line : instruction.footprint.lines()) {
    words += std::popcount(line.words);
    Tally& tally = instruction.tally;
    const bool inner = find_or_insert(constants_, {line.line, whole_bursts(line.words)}, tally);
    const bool outer = inner || find_or_insert(outer_constants_, {line.line, ~Words{0}}, tally);
    ++tally[inner ? Counted::constant_hits : outer ? Counted::constant_outer_hits : Counted::constant_misses];
    hits &= inner;
    hits_outer &= outer;
  }
  const unsigned addresses = divide_up<unsigned>(words, instruction.footprint.words);
  const Ticks busy = Ticks::whole(addresses * config_.constant.interval);
  instruction.tally.add(Counted::constant_busy, busy);
  const Cycle start = constant_port_.reserve(now, busy);
  if (!hits_outer) return access_global(instruction, start, 0);
  const Cycle latency = config_.constant.latency + (hits ? 0 : config_.constant.outer_latency);
  return {start, start, start + latency + (addresses - 1) * config_.constant.interval};
}

LoadStoreUnit::Outcome LoadStoreUnit::access_global(const Instruction& instruction, Cycle now,
                                                    unsigned extra_latency) {
  const bool is_load = instruction.use.kind == UseKind::load;
  const std::span<const LineAccess> lines = instruction.footprint.lines();
  lookups_ += lines.size() + 8;  // The first line of each access is the one that the host waits for.
  stores_ += is_load ? 0 : lines.size();
  // A write's addresses and each word of its lanes take a cycle to come in.
  const unsigned passes =
      std::max<unsigned>(instruction.footprint.passes, is_load ? 0 : instruction.footprint.words + 1);
  // What a copy brings past L1 is written while the banks serve others.
  const bool passes_by = is_load && instruction.use.is_copy && instruction.use.is_volatile;
  std::size_t lookups = passes_by ? 0 : l1_.lookups(lines);
  if (lookups > passes)
    lookups = std::max(lookups, fastest<tag_turns>(lines, std::bit_floor(config_.l1.tag_banks)));
  const Ticks busy = std::max(tag_ * lookups, Ticks::whole(passes));
  // A load that missed makes its passes again once its last line has come.
  const unsigned latency =
      config_.l1.latency + extra_latency + (passes - 1) * config_.l1.pass_latency + (busy.floor() - passes);
  if (is_load) banks_.hold_until(stores_leaving_.free_at());
  Outcome outcome = use_banks(instruction.tally, now, busy, latency);

  if (is_load) outcome.ready = std::max(outcome.ready, atomics_.done(lines, instruction.issued));
  if (instruction.use.kind == UseKind::atomic) atomics_.add(lines, instruction.issued);
  const Cycle issued = instruction.issued;
  const L1Cache::Token token = open_.add({instruction.owner, static_cast<std::uint32_t>(issued),
                                          static_cast<std::uint32_t>(outcome.ready - issued), latency,
                                          is_load, 0, kNone, static_cast<std::uint8_t>(passes)});
  const L1Cache::Requester start{outcome.started, issued,           instruction.tally, token,
                                 instruction.pc,  instruction.warp, instruction.launch};
  Ticks moving = is_load ? load_lines(instruction, start) : write_lines(instruction, start);
  // It also takes up to a cycle to find the lines that it has waited for.
  if (is_load)
    moving = std::max(moving, Ticks::whole(passes) + std::min(tag_ * open_[token].awaited, Ticks::whole(1)));
  if (instruction.use.kind == UseKind::store) {
    if (!instruction.use.is_image) stores_leaving_.reserve(outcome.started, moving);
  } else if (moving > Ticks::whole(passes) && !passes_by) {
    use_banks(instruction.tally, now, moving - Ticks::whole(passes), 0);
  }
  banks_.hold_until(l1_.queue().moves_up_at());

  if (open_[token].awaited == 0) {
    open_.remove(token);
    if (is_load) instruction.load_latencies.add(outcome.ready - issued);
  } else {
    follow_last_miss(instruction, token);
    outcome.ready = kNever;
  }
  return outcome;
}

void LoadStoreUnit::follow_last_miss(const Instruction& instruction, L1Cache::Token token) {
  // Once the warp's last miss has completed, its token may have gone to anyone.
  const L1Cache::Token last = std::exchange(instruction.last_miss, token);
  OpenLoad& before = open_[last];
  if (last == token || before.awaited == 0 || before.owner.warp != instruction.owner.warp) return;
  before.follower = token;
  ++open_[token].awaited;
}

inline Ticks LoadStoreUnit::load_lines(const Instruction& instruction, L1Cache::Requester requester) {
  const std::span<const LineAccess> lines = instruction.footprint.lines();
  const bool is_private = instruction.footprint.path == Path::stack;
  L1Cache::Loaded loaded;
  if ((instruction.use.is_volatile && !is_private) || !config_.l1.enabled) {
    Ticks time = Ticks::whole(requester.time);
    for (const LineAccess& line : lines) {
      requester.time = std::exchange(time, time + tag_).floor();
      l1_.pass_on(line.line, line.words, Packet::Kind::uncached_read, instruction.use.is_copy, requester);
      loaded.missed = loaded.sectors += count_sectors(line.words);
    }
    loaded.awaited = loaded.fetched = lines.size();
  } else {
    loaded = l1_.load(lines, tag_, requester);
  }
  open_[requester.token].awaited = loaded.awaited;
  const unsigned hits = loaded.sectors - loaded.missed - loaded.merged;
  Tally& tally = instruction.tally;
  tally[Counted::l1_hits] += hits;
  tally[Counted::l1_merges] += loaded.merged;
  tally[Counted::l1_misses] += loaded.missed;
  if (is_private) {
    tally[Counted::private_sectors] += loaded.sectors;
    tally[Counted::private_hits] += hits;
    tally[Counted::private_merges] += loaded.merged;
  }
  return fill_ * loaded.fetched;
}

inline Ticks LoadStoreUnit::write_lines(const Instruction& instruction, L1Cache::Requester requester) {
  const MemoryUse use = instruction.use;
  // PTX has no atomics on private memory.
  const bool is_atomic = use.kind == UseKind::atomic && instruction.footprint.path == Path::global;
  const Packet::Kind kind = use.has_result ? Packet::Kind::atomic : Packet::Kind::reduction;
  requester.adds_floats = use.adds_floats;
  requester.takes_halves = use.takes_halves;
  // On an H100, four warps' bytes merge if each has a line, but not if each has four. Private ones never do.
  const unsigned narrow_reach = instruction.footprint.path == Path::stack ? 0 : 8;
  const unsigned reach = use.is_image ? 0 : use.is_narrow ? narrow_reach : config_.crossbar.queue;
  requester.reach = {std::min(reach, config_.crossbar.queue), use.follows_store};
  const Ticks queued = l1_.queue().time_queued();
  const std::uint8_t* operations = instruction.footprint.operations;
  std::array<L1Cache::Key, Coalescer::kMaxLines> keys;
  L1Cache::Key* key = keys.data();
  for (const LineAccess& line : instruction.footprint.lines())
    l1_.preload_for_store(*key++ = l1_.key_of(line.line), line.words);
  key = keys.data();
  Ticks time = Ticks::whole(requester.time);
  for (const LineAccess& line : instruction.footprint.lines()) {
    requester.time = time.floor();
    is_atomic ? l1_.pass_on(line.line, line.words, kind, *operations++, requester)
              : l1_.store(*key++, line.words, requester);
    time += tag_;
  }
  if (is_atomic && use.has_result) open_[requester.token].awaited = instruction.footprint.line_count;
  return l1_.queue().time_queued() - queued;
}

}  // namespace warpsim::timing
