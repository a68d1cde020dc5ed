#include "timing/memory/l2_column.hpp"

namespace warpsim::timing {

L2Column::L2Column(const config::Config& config, const Layout& layout, unsigned number, Observers observers,
                   std::pmr::memory_resource* arena)
    : config_(config.l2), layout_(layout) {
  const auto clocks = [&](double count) {
    return Ticks::of(count * config.core.clock_mhz / config_.clock_mhz);
  };
  clock_ = clocks(1);
  read_request_ = clocks(0.5);  // Two fit in a flit.
  read_ = clocks(1.0 / config_.read_sectors);
  write_ = clocks(config_.write_clocks);
  min_write_ = clocks(config_.min_write_clocks);
  atomic_ = clocks(config_.atomic_clocks);
  atomic_line_ = clocks(config_.atomic_line_clocks);
  atomic_return_ = clocks(config_.atomic_return_clocks);
  for (unsigned partition = 0; partition < config_.partitions; ++partition)
    slices_.push_back({SliceTags(config, layout.slice(number, partition), observers, arena)});
}

[[gnu::flatten]] void L2Column::run(Cycle end) {
  requests_.open_until(end);
  dram_replies_.open_until(end);
  find_places();
  for (Cycle next = next_event(); next < end; next = next_event()) {
    now_ = std::max(now_, next);
    if (dram_replies_.next() <= now_) {
      take_dram_reply(dram_replies_.front());
      dram_replies_.pop();
      continue;
    }
    Visit visit = visit_for(requests_.front(), places_[next_place_++]);
    requests_.pop();
    switch (visit.packet.kind) {
      case Packet::Kind::read:
      case Packet::Kind::uncached_read: read(visit); break;
      case Packet::Kind::write: write(visit); break;
      case Packet::Kind::unasked_read: fetch_unasked(visit.packet); continue;
      default: atomic(visit);
    }
    if (slices_[0].tags.open() != nullptr) [[unlikely]]
      start_fetches(visit.packet);
  }
}

void L2Column::absorb(const Packet& request) {
  const Place place = place_of(request);
  Tally& tally = tallies[request.launch];
  for (unsigned partition = 0; partition < slices_.size(); ++partition) {
    SliceTags& tags = slices_[partition].tags;
    const auto forget = [](const LineAccess&) {};
    if (partition != place.home && partition != place.own) {
      if (request.writes()) tags.invalidate(place.key, whole_sectors(request.words));
    } else if (request.writes()) {
      // An upload is slow enough that DRAM has its lines by the time that anything needs their ways.
      const bool stays_dirty = partition == place.home && !request.passes_through;
      tags.insert(place.key, request.words, stays_dirty ? Source::write : Source::copy_of_write, request,
                  tally, forget);
    } else {
      tags.insert(place.key, whole_bursts(request.words), Source::fill, request, tally, forget);
    }
    if (tags.open() != nullptr) tags.open()->take_fetches();
  }
}

L2Column::Place L2Column::place_of(const Packet& request) const {
  return {slices_[0].tags.key(request.line, layout_.number_in_column(request.line)),
          layout_.partition_of_core(request.core), layout_.home(request.line)};
}

L2Column::Visit L2Column::visit_for(const Packet& request, const Place& place) {
  Visit visit{place, request, tallies[request.launch]};
  visit.packet.time = std::max(request.time, now_);
  return visit;
}

void L2Column::find_places() {
  if (requests_.has_due()) preload(&recent_reads_);
  if (next_place_ * 2 >= places_.size())
    places_.erase(places_.begin(), places_.begin() + std::exchange(next_place_, 0));
  for (const Packet& request : requests_.due().subspan(places_.size() - next_place_)) {
    const Place& place = places_.emplace_back(place_of(request));
    for (const Slice& slice : slices_) {
      slice.tags.preload_set(place.key);
      slice.tags.preload_for_write(place.key, request.words);
    }
    if (!misses_.empty()) misses_.preload_slot(request.line);
  }
  if (dram_replies_.has_due()) waiting_.preload_all();
  for (const Packet& reply : dram_replies_.due()) {
    if (reply.writes()) continue;
    const Place place = place_of(reply);
    slices_[place.home].tags.preload_set(place.key);
    misses_.preload_slot(reply.line);
  }
  for (const Packet& reply : dram_replies_.due()) {
    const MissTable::Token token = reply.writes() ? MissTable::kNobody : misses_.preload_waiters(reply.line);
    if (token != MissTable::kNobody) preload(&waiting_[token]);
  }
}

void L2Column::read(Visit& visit) {
  const Words words = visit.packet.words;
  const std::uint16_t cluster = layout_.cluster_of_core(visit.packet.core);
  RecentRead& recent = recent_reads_[scatter(visit.key.line * 61 + cluster, recent_reads_.size())];
  if (recent.line == visit.key.line && recent.words == words && recent.cluster == cluster &&
      recent.places_left != 0 && visit.packet.time <= recent.served + config_.merge_cycles) {
    --recent.places_left;
    visit.packet.time = std::max(visit.packet.time, recent.served);
    visit.tally[Counted::l2_shared_reads] += count_sectors(words);
    return reply(visit, false);
  }
  occupy_to_read(visit, visit.own, words);
  const Words missing = words & ~slices_[visit.own].tags.look_up(visit.key, visit.packet, visit.tally);
  if (missing == 0) {
    recent = {visit.key.line, words, cluster, static_cast<std::uint16_t>(config_.merged_reads - 1),
              visit.packet.time};
    visit.tally[Counted::l2_hits] += count_sectors(words);
    return reply(visit, false);
  }
  if (visit.own == visit.home) return fetch_and_finish(visit, missing);
  // The home's time is taken now, to keep its port in order, and the request waits for both slices.
  const Cycle served = std::exchange(visit.packet.time, now_);
  occupy_to_read(visit, visit.home, whole_bursts(missing));
  visit.packet.time = std::max(visit.packet.time, served);
  visit.tally[Counted::l2_far_reads] += count_sectors(words);
  fetch_and_finish(visit, words & ~slices_[visit.home].tags.look_up(visit.key, visit.packet, visit.tally));
}

// A write takes its words as they are: nothing is fetched.
void L2Column::write(Visit& visit) {
  const Words words = visit.packet.words;
  visit.tally[Counted::l2_writes] += count_sectors(words);
  occupy_to_write(visit, visit.own, write_ * visit.packet.request_flits(), min_write_);
  for (unsigned partition = 0; partition < slices_.size(); ++partition) {
    if (partition == visit.own || partition == visit.home) {
      insert(visit, partition, words, partition == visit.home ? Source::write : Source::copy_of_write);
    } else {
      slices_[partition].tags.invalidate(visit.key, whole_sectors(words));
    }
  }
  reply(visit, true);
}

void L2Column::atomic(Visit& visit) {
  const Ticks each = visit.packet.kind == Packet::Kind::atomic ? atomic_ + atomic_return_ : atomic_;
  const bool moves_on = std::exchange(slices_[visit.home].last_atomic, visit.key.line) != visit.key.line;
  const Cycle arrived = visit.packet.time;
  const Ticks busy = each * visit.packet.operations + atomic_line_ * moves_on;
  occupy_to_write(visit, visit.home, {}, busy);
  visit.tally.add(Counted::atomic_busy_cycles, busy);
  ++visit.tally[Counted::atomic_requests];
  visit.tally[Counted::atomic_queue_cycles] += visit.packet.time - arrived;
  fetch_and_finish(
      visit, visit.packet.words & ~slices_[visit.home].tags.look_up(visit.key, visit.packet, visit.tally));
}

void L2Column::fetch_and_finish(Visit& visit, Words missing) {
  visit.tally[Counted::l2_hits] += count_sectors(visit.packet.words) - count_sectors(missing);
  if (missing == 0) return finish_at_home(visit);
  const Words fresh =
      misses_.add(visit.key.line, slices_[visit.home].tags.fetched_for(missing), waiting_.add(visit.packet));
  visit.tally[Counted::l2_misses] += count_sectors(missing & fresh);
  visit.tally[Counted::l2_merges] += count_sectors(missing & ~fresh);
  if (fresh != 0) ask_dram(visit, visit.home, Packet::Kind::read, {visit.key.line, fresh});
}

void L2Column::finish_at_home(Visit& visit) {
  const Words words = visit.packet.words;
  if (visit.packet.writes()) {
    insert(visit, visit.home, words, Source::atomic);
    for (unsigned partition = 0; partition < slices_.size(); ++partition) {
      if (partition != visit.home) slices_[partition].tags.invalidate(visit.key, whole_sectors(words));
    }
  } else if (visit.own != visit.home) {
    insert(visit, visit.own, slices_[visit.own].tags.fetched_for(words), Source::fill);
  }
  reply(visit, true);
}

void L2Column::take_dram_reply(const Packet& reply) {
  if (slices_[layout_.home(reply.line)].under_way-- == config_.mshrs && --full_slices_ == 0)
    tallies[reply.launch][Counted::l2_mshr_stalls] += now_ - stalled_since_;
  if (reply.writes()) return;
  Place place = place_of(reply);
  insert(visit_for(reply, place), place.home, reply.words, Source::fill);
  misses_.fill(reply.line, reply.words, [&](MissTable::Token token) {
    if (token == MissTable::kNobody) return;
    place.own = layout_.partition_of_core(waiting_[token].core);
    Visit visit = visit_for(waiting_[token], place);
    waiting_.remove(token);
    finish_at_home(visit);
  });
}

[[gnu::noinline]] void L2Column::start_fetches(const Packet& access) {
  for (Slice& slice : slices_) {
    for (const OpenTags::Fetch& fetch : slice.tags.open()->take_fetches()) {
      Packet request = access;
      request.time = now_;
      request.line = fetch.block.line;
      request.words = fetch.block.words;
      request.column = layout_.column(request.line);
      request.kind = Packet::Kind::unasked_read;
      request.token = MissTable::kNobody;
      if (fetch.is_prefetch) request.purpose = CacheAccess::Kind::prefetch;
      if (request.column == access.column) {
        fetch_unasked(request);
      } else {
        request.time += config_.latency;
        to_other_columns.push_back(request);
      }
    }
  }
}

[[gnu::noinline]] void L2Column::fetch_unasked(const Packet& request) {
  const Visit visit = visit_for(request, place_of(request));
  const Slice& home = slices_[visit.home];
  const bool is_prefetch = request.purpose == CacheAccess::Kind::prefetch;
  const Words missing = request.words & ~home.tags.open()->peek(SliceTags::block(visit.key));
  const Words fresh = whole_bursts(missing) & ~misses_.asked(request.line);
  if (fresh == 0 || (is_prefetch && home.under_way + 1 >= config_.mshrs)) return;
  misses_.add(request.line, fresh, MissTable::kNobody);
  visit.tally[Counted::l2_prefetches] += is_prefetch;
  ask_dram(visit, visit.home, Packet::Kind::read, {request.line, fresh});
}

void L2Column::occupy_to_read(Visit& visit, unsigned partition, Words words) {
  Slice& slice = slices_[partition];
  const Ticks out = read_ * count_sectors(words);
  visit.tally.add(Counted::l2_lookup_busy, clock_);
  visit.tally.add(Counted::l2_in_busy, read_request_);
  visit.tally.add(Counted::l2_out_busy, out);
  const Cycle entered = slice.in.reserve(visit.packet.time, read_request_);
  visit.packet.time = slice.out.reserve(slice.lookup.reserve(entered, clock_), out);
}

void L2Column::occupy_to_write(Visit& visit, unsigned partition, Ticks in, Ticks lookup) {
  Slice& slice = slices_[partition];
  visit.tally.add(Counted::l2_lookup_busy, lookup);
  visit.tally.add(Counted::l2_in_busy, in);
  visit.packet.time = slice.lookup.reserve(slice.in.reserve(visit.packet.time, in), lookup);
}

void L2Column::insert(const Visit& visit, unsigned partition, Words words, Source source) {
  slices_[partition].tags.insert(visit.key, words, source, visit.packet, visit.tally,
                                 [&](const LineAccess& dirty) {
                                   ++visit.tally[Counted::l2_write_backs];
                                   ask_dram(visit, partition, Packet::Kind::write, dirty);
                                 });
}

void L2Column::ask_dram(const Visit& visit, unsigned home, Packet::Kind kind, LineAccess access) {
  if (++slices_[home].under_way == config_.mshrs && full_slices_++ == 0) stalled_since_ = now_;
  Packet& request = dram_requests.emplace_back(visit.packet);
  request.kind = kind;
  request.line = access.line;
  request.words = access.words;
  visit.tally[request.writes() ? Counted::dram_write_bytes : Counted::dram_read_bytes] +=
      count_bursts(access.words) * kBurstBytes;
}

void L2Column::reply(const Visit& visit, bool went_home) {
  Packet& packet = replies.emplace_back(visit.packet);
  const unsigned distance = scatter(packet.core << 16 | packet.column, config_.latency_spread + 1);
  packet.time +=
      config_.latency + distance + (went_home && visit.own != visit.home ? config_.far_latency : 0);
}

}  // namespace warpsim::timing
