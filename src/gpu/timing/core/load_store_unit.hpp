// A core's one path to memory. Local memory, L1 and shuffles take turns on its banks, a pass a cycle;
// constants and images have their own stages before it.
#pragma once

#include "timing/core/l1_cache.hpp"
#include "timing/core/recent_atomics.hpp"
#include "timing/core/trail.hpp"
#include "timing/pool.hpp"

namespace warpsim::timing {

struct ResidentWarp;
struct Step;

class LoadStoreUnit {
 public:
  /// Who is told when a result that had to wait for L2 is ready.
  struct Owner {
    ResidentWarp* warp = nullptr;
    const Step* step = nullptr;
  };
  struct Instruction {
    Trail::Entry footprint;
    MemoryUse use;
    Tally& tally;
    Latencies& load_latencies;
    Owner owner;
    std::uint32_t& last_miss;  ///< The unit keeps this for each warp.
    Cycle issued = 0;
    std::uint32_t pc = 0;
    std::uint8_t warp = 0;  ///< Its slot.
    LaunchSlot launch = 0;
  };
  struct Outcome {
    Cycle started;  ///< When it leaves its sub-core's queue.
    Cycle passed;   ///< When it leaves the unit.
    Cycle ready;    ///< When its result is; kNever if the owner will be told.
  };

  LoadStoreUnit(const config::Config& config, unsigned core, std::vector<CacheWatcher*> watchers = {},
                std::pmr::memory_resource* arena = std::pmr::new_delete_resource());

  /// Empties the caches, and gives L1 what local memory leaves.
  void reset(std::uint64_t l1_bytes);
  /// Call at the queue's `next_release`.
  void release_requests(Cycle now);
  void preload_ahead(Lead lead) const;
  void preload_all();
  Outcome issue(const Instruction& instruction);
  /// The same, for one that `is_in_core`.
  Outcome issue_in_core(Footprint footprint, Tally& tally, Cycle now) {
    const Cycle more =
        footprint.path == Footprint::Path::none ? 1 : (footprint.passes - 1) * config_.l1.pass_latency;
    return use_banks(tally, now, Ticks::whole(footprint.passes), config_.local.latency + more);
  }

  /// An arrival at a barrier of so many warps queues with the memory instructions. Returns when it is
  /// through.
  Cycle pass_barrier(Cycle now, unsigned warps) {
    return barrier_ == Ticks() ? now : banks_.reserve(now, Ticks::counted(barrier_ / Ticks::counted(warps)));
  }

  /// Likewise for a new warp's reads of its work-items' numbers.
  Cycle pass_numbers(Cycle now, unsigned reads, Tally& tally) {
    tally.add(Counted::load_store_busy, Ticks::whole(reads));
    return reads == 0 ? now : banks_.reserve(now, Ticks::whole(reads));
  }

  void pause(Cycle now, Cycle cycles) {
    banks_.reserve(now, Ticks::whole(cycles));
    l1_.queue().pause(now, cycles);
  }
  /// For a tensor core that reads its operands from local memory. Returns when it has them.
  Cycle lend_banks(Cycle now, Ticks busy, Tally& tally) {
    tally.add(Counted::load_store_busy, busy);
    return banks_.reserve(now, busy) + busy.ceil();
  }

  /// Takes L1's next reply, and calls `finished(owner, ready, load_latency)` for each result that it
  /// completes. The latency is 0 for an atomic.
  template <typename Finished>
  void take_reply(Finished finished);

  L1Cache& l1() { return l1_; }
  const L1Cache& l1() const { return l1_; }
  RecentAtomics& atomics() { return atomics_; }

 private:
  static constexpr L1Cache::Token kNone = (1U << 24) - 1;
  /// Packed so that two fit in a host line.
  struct alignas(32) OpenLoad {
    Owner owner;
    std::uint32_t issued;  ///< The lower half of that time.
    std::uint32_t ready;   ///< After it, as far as the lines that have come go.
    unsigned latency : 23;
    bool is_load : 1;
    std::uint8_t awaited;                  ///< Its lines that are still to come, and the miss before it.
    L1Cache::Token follower : 24 = kNone;  ///< A warp's misses complete in order,
    std::uint8_t passes = 0;               ///< each after its own passes.
  };

  Outcome use_banks(Tally& tally, Cycle now, Ticks busy, Cycle latency) {
    tally.add(Counted::load_store_busy, busy);
    const Cycle start = banks_.reserve(now, busy);
    return {start, start + busy.ceil(), start + latency};
  }
  Outcome access_remote(const Instruction& instruction, Cycle now);
  Outcome access_constant(const Instruction& instruction, Cycle now);
  Outcome access_global(const Instruction& instruction, Cycle now, unsigned extra_latency);
  void follow_last_miss(const Instruction& instruction, L1Cache::Token token);
  // These take the lines from the requester's time on, and return for how long lines that come or go keep the
  // banks busy.
  Ticks load_lines(const Instruction& instruction, L1Cache::Requester requester);
  Ticks write_lines(const Instruction& instruction, L1Cache::Requester requester);

  const config::Config& config_;
  Ticks tag_, fill_, barrier_;
  Port banks_, constant_port_, texture_port_, remote_port_;
  Port stores_leaving_;  ///< Global loads wait for it, but other stores don't, so they can merge.
  Pool<OpenLoad> open_;
  unsigned lookups_ = 0, stores_ = 0;  ///< In this window, as a guess for the next.
  bool constants_are_stale_ = true;

  RecentAtomics atomics_;
  L1Cache l1_;
  PackedTags constants_, outer_constants_;
};

template <typename Finished>
void LoadStoreUnit::take_reply(Finished finished) {
  const Cycle now = l1_.next_reply();
  l1_.take_reply([&](L1Cache::Token token) __attribute__((always_inline)) {
    OpenLoad* load = &open_[token];
    Cycle ready = now + load->latency;
    for (;; load = &open_[token]) {
      load->ready = std::max<std::uint32_t>(load->ready, ready - load->issued);
      if (--load->awaited != 0) break;
      const Cycle issued = now - static_cast<std::uint32_t>(now - load->issued);
      ready = issued + load->ready;
      finished(load->owner, ready, load->is_load ? load->ready : 0);
      open_.remove(token);
      if (token = load->follower; token == kNone) return;
      ready += open_[token].passes;
    }
    // Its warp may be the next to wake, and is two lines long.
    preload(reinterpret_cast<const char*>(load->owner.warp), 2 * kHostLineBytes);
  });
}

}  // namespace warpsim::timing
