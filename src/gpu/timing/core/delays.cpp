// How long fences and delays hold a warp.
#include "timing/core/core.hpp"

namespace warpsim::timing {
namespace {

using exec::DelayKind;

unsigned count_different(const exec::Row& values, exec::Mask lanes) {
  unsigned different = 0;
  for (; lanes != 0; ++different) {
    const std::uint32_t value = values[exec::first_lane(lanes)];
    lanes &= exec::lanes_where([&](unsigned lane) { return values[lane] != value; });
  }
  return different;
}

/// The lanes that have zero, a denormal, an infinity or a NaN.
exec::Mask unusual_floats(const exec::Row& values) {
  constexpr std::uint32_t kOne = 0x0080'0000, kUpperExponent = 0x7f00'0000;
  return exec::lanes_where([&](unsigned lane) { return ((values[lane] + kOne) & kUpperExponent) == 0; });
}

/// The lanes in which an operation's first source is negative, after its modifiers.
exec::Mask negative_floats(const exec::Op& op, const exec::Row& values) {
  const exec::Mask signs = exec::lanes_where([&](unsigned lane) { return values[lane] >> 31 != 0; });
  return ((op.absolute & 1) != 0 ? 0 : signs) ^ ((op.negate & 1) != 0 ? exec::kAllLanes : 0);
}

/// A sleep ends at a tick of a timer, whose period is its nanoseconds rounded up to a power of two.
Cycle end_of_sleep(std::uint32_t nanoseconds, Cycle now, const config::Config& config) {
  constexpr std::uint32_t kLongest = 1 << 20;
  const double period = std::bit_ceil(std::min(nanoseconds, kLongest)) * config.core.clock_mhz / 1000;
  return static_cast<Cycle>(std::ceil(static_cast<double>(now) / period) * period) +
         config.turns.sleep_latency;
}

}  // namespace

[[gnu::noinline]] Cycle Core::pass_fence(const ResidentWarp& warp, const exec::Op& op, Cycle now) {
  const auto& control = config_.control;
  // A warp's own accesses keep their order anyway.
  if (op.qualifiers.waits_for_members) return now + config_.pipe.alu_latency;
  const Cycle passed = std::max(now, warp.memory_passed);
  if (op.qualifiers.scope == exec::Scope::group) return passed + control.group_fence_latency;
  // One that comes just after another has started still joins it. That leaves time for eight warps.
  constexpr Cycle kGrace = 30, kBetweenWarps = 4;
  const Cycle arrival = fences_.reserve(passed, Ticks::whole(kBetweenWarps));
  if (arrival > last_fence_ + kGrace)
    last_fence_ = std::max(arrival, last_fence_ + control.device_fence_interval);
  // Other cores must see the earlier writes first, and that takes a round trip to L2.
  return std::max(arrival, last_fence_) + std::max(control.device_fence_latency, config_.l2.latency);
}

[[gnu::noinline]] Cycle Core::pass_delay(const ResidentWarp& warp, const exec::Op& op, Cycle now) {
  const exec::Row& source = performer_.context().row(op.sources[0]);
  const exec::Mask lanes = warp.state->paths.active();
  const auto take_turns = [&](unsigned count, unsigned latency, unsigned intervals) {
    const Ticks busy = Ticks::of(config_.turns.interval * intervals * count);
    return count == 0 ? now : turns_.reserve(now, busy) + Cycle{count} * latency;
  };
  // No other warp can use the slots in which the subroutine's instructions issue.
  const auto slow_path = [&](unsigned count, unsigned instructions) {
    const exec::Row& divisor = performer_.context().row(op.sources[op.source_count - 1]);
    const bool is_root = op.qualifiers.as<DelayKind>() == DelayKind::root;
    const exec::Mask others = is_root ? negative_floats(op, source) : unusual_floats(divisor);
    if ((lanes & (unusual_floats(source) | others)) == 0) return now;
    subcores_[warp.subcore].pause(now, instructions);
    return now + Cycle{count} * config_.turns.slow_path_latency;
  };
  const auto different = [&] { return count_different(source, lanes); };
  switch (op.qualifiers.as<DelayKind>()) {
    case DelayKind::sleep:
      return warp.launch->begin +
             end_of_sleep(source[exec::first_lane(lanes)], now - warp.launch->begin, config_);
    case DelayKind::acquire: memory_.l1().reset(warp.launch->l1_bytes); break;
    case DelayKind::match: return take_turns(different(), config_.turns.match_latency, 1);
    case DelayKind::shuffle: return take_turns(different() - 1, config_.turns.shuffle_latency, 1);
    case DelayKind::vote: return take_turns(different(), config_.turns.vote_latency, 1);
    case DelayKind::reduce: return take_turns(different(), config_.turns.reduce_latency, 2);
    case DelayKind::swap: {
      const SwapLoops::Laps laps = swap_loops_.start(source, op.qualifiers.offset, lanes, warp.group->seat,
                                                     now, config_.turns.swap_interval);
      const Cycle alone = take_turns(laps.own, config_.turns.swap_latency, 2);
      turns_.reserve(now, Ticks::of(laps.wasted));
      return std::max(alone, laps.others);
    }
    case DelayKind::divide: return slow_path(3, 36);
    case DelayKind::divide64: return slow_path(4, 68);
    case DelayKind::root: return slow_path(1, 12);
  }
  return now;
}

}  // namespace warpsim::timing
