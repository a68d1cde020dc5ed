#include "timing/core/request_queue.hpp"

#include <utility>

namespace warpsim::timing {

RequestQueue::RequestQueue(const config::Config& config)
    : flit_(flit_time(config, config.crossbar.request_flits)),
      max_write_flits_(config.l1.max_writes),
      merge_flits_(config.l1.merge_flits),
      merge_cycles_(config.l1.merge_cycles),
      merge_gap_(config.l1.merge_gap),
      turns_(config.crossbar.queue) {}

bool RequestQueue::add(const Packet& request, Cycle now, Reach reach) {
  if (request.kind == Packet::Kind::write) {
    if (merge(request, now, reach)) return false;
    ++stores_added_;
  }
  ++added_;
  added_flits_ += request.request_flits();
  if (held_.empty() && make_way_for(request, now)) {
    send(request);
  } else {
    held_.push(request);
  }
  return true;
}

inline Packet* RequestQueue::find_store(const Mark& mark, Cycle time, Reach reach) {
  const auto since = [](std::uint64_t count, std::uint16_t then) -> std::size_t {
    return static_cast<std::uint16_t>(count - then);
  };
  // An instruction adds all its lines at once, but only so many are in the queue together.
  const std::size_t requests = since(added_, mark.requests);
  if (requests == 0 || requests > reach.requests || since(added_flits_, mark.flits) > merge_flits_)
    return nullptr;
  if (requests <= held_.size()) return held_.end() - requests;
  const std::size_t stores = since(stores_sent_, mark.stores);
  if (stores == 0 || stores > lingering_.size()) return nullptr;
  Packet& store = *(lingering_.end() - stores);
  const bool has_had_its_turn = time + merge_cycles_ > store.time;
  const int quiet = static_cast<std::int16_t>(time - mark.joined);
  const bool is_followed_by_reads = requests != since(stores_added_, mark.stores);
  const bool is_left_alone =
      !reach.ignores_gap && (has_had_its_turn || is_followed_by_reads) && std::cmp_greater(quiet, merge_gap_);
  return store.time > time && !is_left_alone ? &store : nullptr;
}

bool RequestQueue::merge(const Packet& store, Cycle now, Reach reach) {
  Mark& mark = last_stores_[scatter(store.line, last_stores_.size())];
  Packet* earlier = find_store(mark, store.time, reach);
  if (earlier == nullptr || earlier->line != store.line || earlier->kind != store.kind) {
    mark = {added_, static_cast<std::uint16_t>(added_flits_), stores_added_,
            static_cast<std::uint16_t>(store.time)};
    return false;
  }
  mark.joined = store.time;
  const unsigned flits_before = earlier->request_flits();
  earlier->words |= store.words;
  const bool has_had_its_turn = static_cast<std::uint16_t>(added_ - mark.requests) > held_.size();
  if (!has_had_its_turn) return true;
  const unsigned flits = earlier->request_flits();
  write_flits_ += flits - flits_before;
  if (flits > flits_before) port_.reserve(store.time, flit_ * (flits - flits_before));
  // Whole sectors need no mask, and that flit may be what another store waits for.
  if (flits < flits_before) send_held(now);
  return true;
}

inline bool RequestQueue::make_way_for(const Packet& request, Cycle now) {
  while (request.writes() && write_flits_ >= max_write_flits_) {
    if (credits_.next() > now) return false;
    write_flits_ -= credits_.take();
  }
  return true;
}

[[gnu::flatten]] void RequestQueue::release(Cycle now) { send_held(now); }

inline void RequestQueue::send_held(Cycle now) {
  for (; !held_.empty() && make_way_for(held_.front(), now); held_.pop()) {
    port_.hold_until(now);
    send(held_.front());
  }
}

void RequestQueue::send(const Packet& request) {
  const unsigned flits = request.request_flits();
  const Cycle turn = take_turn(request.time, flits);
  if (request.writes()) write_flits_ += flits;
  if (request.kind != Packet::Kind::write) {
    sent.push(request).time = turn;
    return;
  }
  lingering_.push(request).time = turn + merge_cycles_;
  ++stores_sent_;
}

void RequestQueue::close(Cycle end) {
  for (; next_departure() < end; lingering_.pop()) sent.push(lingering_.front());
  lingering_.rewind();
  held_.rewind();
}

}  // namespace warpsim::timing
