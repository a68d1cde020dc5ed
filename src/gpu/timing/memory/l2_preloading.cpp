// Preloads what a column of L2 is about to use into the host's cache. This changes no result.
#include "timing/memory/l2_column.hpp"

namespace warpsim::timing {

L2Column::Place L2Column::prepare(const Packet& request) const {
  const Place place = place_of(request);
  if (request.writes()) {
    for (const Slice& slice : slices_) {
      slice.tags.preload_set(place.key);
      slice.tags.preload_for_write(place.key, request.words);
    }
  } else {
    slices_[place.own].tags.preload_set(place.key);
    slices_[place.home].tags.preload_set(place.key);
  }
  if (!misses_.empty()) misses_.preload_slot(request.line);
  return place;
}

void L2Column::preload_ahead(Lead lead) const {
  if (lead == Lead::middle) preload(this);
  if (lead != Lead::near) return;
  preload(slices_.data(), slices_.size());
  tallies.preload_last();
  requests_.preload_all();
  dram_replies_.preload_all();
  waiting_.preload_for_adding();
}

void L2Column::preload_waiters(std::size_t ahead) const {
  if (ahead >= dram_replies_.due.size() || dram_replies_.due.begin()[ahead].writes()) return;
  misses_.each_waiter(dram_replies_.due.begin()[ahead].line, [&](MissTable::Token token) {
    if (token != MissTable::kNobody) preload(&waiting_[token]);
  });
}

void L2Column::preload_for_dram_replies() const {
  misses_.preload_waiters(dram_replies_.due.size() * 16 * kHostLineBytes);
  for (const Packet& reply : dram_replies_.due) {
    if (reply.writes()) continue;
    const Place place = place_of(reply);
    for (const Slice& slice : slices_) slice.tags.preload_set(place.key);
    misses_.preload_slot(reply.line);
  }
}

}  // namespace warpsim::timing
