// Preloads what a core will use in a window into the host's cache, from which the other cores have pushed it.
// This changes no result.
#include "timing/core/core.hpp"

namespace warpsim::timing {
namespace {

/// So much of a table is worth loading whole, for each reply or line that will use a part of it.
constexpr std::size_t kBytesForAUse = 8 * kHostLineBytes;
/// For no more, what each needs is preloaded by itself.
constexpr std::size_t kFewReplies = 32;
/// These are worth loading all of L1's tags, and all of its record of stores.
constexpr std::size_t kManyUses = 80, kManyStores = 4;
/// So few are all preloaded, whatever they wait for.
constexpr unsigned kFewWarps = 4;

void preload_counters(const CoreCounters& counters) {
  preload(&counters.findings);
  preload(&counters.busy);
  counters.load_latencies.preload_likely();
  preload_front(counters.lines, 2048);
  preload_front(counters.stretches, 256);
}

/// Each round follows the pointers that the one before has loaded, for all the warps at once.
void preload_warps(std::span<const ResidentWarp* const> warps) {
  for (const ResidentWarp* warp : warps) touch(warp);
  for (const ResidentWarp* warp : warps) {
    touch(warp->scoreboard, std::min(warp->launch->steps.operands, 64U));
    touch_start(warp->trail);
    touch_start(warp->state, 2);
  }
  const CoreCounters* counters = nullptr;
  std::uint64_t seats = 0;
  for (const ResidentWarp* warp : warps) {
    preload(warp->state->predicates);
    warp->trail->preload_next();
    const std::uint64_t seat = std::uint64_t{1} << warp->group->seat % 64;
    if ((std::exchange(seats, seats | seat) & seat) != 0) continue;
    warp->group->state.preload_all();
    if (counters != warp->counters) preload_counters(*(counters = warp->counters));
  }
}

}  // namespace

void L1Cache::preload_ahead(Lead lead) const {
  if (lead == Lead::far) return preload_between(this, queue_.end_of_busy_part());
  const std::span<const Packet> replies =
      replies_.unread().first(std::min(replies_.unread().size(), kFewReplies));
  if (lead == Lead::middle) {
    preload(replies.data(), replies.size());
    queue_.preload_for_sending();
    return tallies.preload_last();
  }
  if (replies_.unread().size() > kFewReplies) return;
  for (const Packet& reply : replies) tags_.preload_set(key_of(reply.line));
}

void L1Cache::preload_all(unsigned lookups, unsigned stores) const {
  const std::size_t uses = lookups + due_replies();
  const bool replies_need_sets = due_replies() >= kFewReplies / 4 && replies_.unread().size() > kFewReplies;
  if (uses >= kManyUses || replies_need_sets) tags_.preload_sets();
  if (stores >= kManyStores) queue_.preload_marks();
  if (misses_.empty()) return;
  misses_.preload_slots(uses * kBytesForAUse);
  misses_.preload_waiters(uses * kBytesForAUse);
}

void LoadStoreUnit::preload_ahead(Lead lead) const {
  if (lead == Lead::far) preload_between(this, &constants_are_stale_ + 1);
  if (lead == Lead::middle) open_.preload_for_adding();
  l1_.preload_ahead(lead);
}

void LoadStoreUnit::preload_all() {
  open_.preload_values(l1_.due_replies() * kBytesForAUse);
  l1_.preload_all(std::exchange(lookups_, 0), std::exchange(stores_, 0));
}

void Core::preload_ahead(Lead lead) const {
  memory_.preload_ahead(lead);
  if (lead == Lead::far) return preload_between(this, &instructions_);
  for (const Subcore& subcore : subcores_) {
    if (lead == Lead::middle) {
      preload(reinterpret_cast<const char*>(&subcore), 2 * kHostLineBytes);
    } else if (subcore.warp_count() == 1) {
      subcore.preload_all();
    }
  }
}

void Core::preload_all() {
  unsigned resident = 0;
  for (const Subcore& subcore : subcores_) {
    resident += subcore.warp_count();
    if (subcore.warp_count() != 0) subcore.preload_all();
  }
  performer_.preload_all();
  memory_.preload_all();
  // A reply or a barrier may wake any warp. Where that is seldom, each is preloaded as it wakes.
  const bool wants_all = std::exchange(wakes_, 0) * 8 >= resident || resident <= kFewWarps;
  std::array<const ResidentWarp*, 64> warps;
  std::size_t count = 0;
  for (const Subcore& subcore : subcores_) {
    WarpSet left = wants_all ? subcore.resident() : subcore.likely_to_issue();
    for (; left != 0 && count < warps.size(); left &= left - 1) warps[count++] = &subcore.warp(oldest(left));
  }
  preload_warps({warps.data(), count});
}

}  // namespace warpsim::timing
