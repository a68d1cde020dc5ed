#include "timing/memory/l2_column.hpp"

#include "support/fastest.hpp"
#include "timing/memory/dram_channel.hpp"

namespace warpsim::timing {

L2Column::L2Column(const config::Config& config, const Layout& layout, unsigned number, Observers observers,
                   std::pmr::memory_resource* arena)
    : config_(config.l2),
      layout_(layout),
      write_back_time_(dram_latency(config)),
      requests_(std::max(config.core.count, config.l2.partitions)) {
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
  link_flit_ = config.ideal.network_bandwidth ? Ticks() : clocks(1 / config_.link_flits);
  for (unsigned partition = 0; partition < config_.partitions; ++partition)
    slices_.push_back({SliceTags(config, layout.slice(number, partition), observers, arena)});
}

void L2Column::run(std::vector<Packet>& replies) {
  replies_ = &replies;
  fastest<&L2Column::serve_all>(this);
}

void L2Column::serve_all() {
  Fifo<Packet>&requests = requests_.due, &fills = dram_replies_.due;
  // A batch is prepared while the one before is served, which gives the host time to load its tags.
  std::array<Batch, 2> batches;
  prepare_due(batches[0], 0);
  constexpr std::size_t kFillsAhead = 4;
  for (std::size_t ahead = 0; ahead < kFillsAhead; ++ahead) preload_waiters(ahead);

  for (std::size_t served = 0;;) {
    const Cycle next = requests.empty() || is_stalled() ? kNever : std::max(now_, requests.front().time);
    if (!fills.empty() && fills.front().time <= next) {
      now_ = std::max(now_, fills.front().time);
      preload_waiters(kFillsAhead);
      take_dram_reply(fills.front());
      fills.pop();
      continue;
    }
    if (next == kNever) return;
    now_ = next;
    const std::size_t batch = served / Layout::kBatch % 2, index = served++ % Layout::kBatch;
    if (index == 0) prepare_due(batches[1 - batch], Layout::kBatch);
    serve(requests.front(), batches[batch], index);
    requests.pop();
  }
}

void L2Column::serve(const Packet& request, const Batch& batch, unsigned index) {
  Visit visit = visit_for(request, place_in(batch, index, request.line),
                          {batch.owns[index], batch.clusters[index], batch.distances[index]});
  switch (request.kind) {
    case Packet::Kind::read:
    case Packet::Kind::uncached_read: read(visit, recent_reads_[batch.recents[index]]); break;
    case Packet::Kind::write: write(visit); break;
    case Packet::Kind::unasked_read: return fetch_unasked(request);
    default: atomic(visit);
  }
  if (slices_[0].tags.open() != nullptr) [[unlikely]]
    start_fetches(request);
}

void L2Column::read(Visit& visit, RecentRead& recent) {
  const Words words = visit.packet.words;
  const std::uint16_t cluster = visit.cluster;
  if (recent.line == visit.key.line && recent.words == words && recent.cluster == cluster &&
      recent.places_left != 0 && visit.time <= recent.served + config_.merge_cycles) {
    --recent.places_left;
    visit.time = std::max(visit.time, recent.served);
    visit.tally[Counted::l2_shared_reads] += count_sectors(words);
    return reply(visit, false);
  }
  occupy_to_read(visit, visit.own, words);
  const Words missing = words & ~slices_[visit.own].tags.look_up(visit.key, visit);
  if (missing == 0) {
    recent = {visit.key.line, words, cluster, static_cast<std::uint16_t>(config_.merged_reads - 1),
              visit.time};
    visit.tally[Counted::l2_hits] += count_sectors(words);
    return reply(visit, false);
  }
  if (visit.own == visit.home) return fetch_and_finish(visit, missing);
  // The home's time is taken now, to keep its port in order, and the request waits for both slices.
  const Cycle served = std::exchange(visit.time, now_);
  occupy_to_read(visit, visit.home, whole_bursts(missing));
  visit.time = std::max(visit.time, served);
  visit.tally[Counted::l2_far_reads] += count_sectors(words);
  fetch_and_finish(visit, words & ~slices_[visit.home].tags.look_up(visit.key, visit));
}

// A write takes its words as they are: nothing is fetched.
void L2Column::write(Visit& visit) {
  const Words words = visit.packet.words;
  visit.tally[Counted::l2_writes] += count_sectors(words);
  occupy_to_write(visit, visit.own, write_ * visit.packet.request_flits(), min_write_);
  if (visit.own != visit.home) {
    // Only its home keeps part of a sector.
    if (const Words whole = ~whole_sectors(~words); whole != 0)
      insert(visit, visit.own, whole, Source::copy_of_write);
    cross(visit, visit.packet.request_flits());
    // Its home too must read such a sector to change it, which shows once all cores write the same one.
    if (has_part_of_sector(words) && std::exchange(last_far_write_, visit.key.line) == visit.key.line)
      occupy_to_write(visit, visit.home, Ticks(), min_write_);
  }
  insert(visit, visit.home, words, Source::write);
  drop_copies(visit, visit.own);
  reply(visit, true);
}

[[gnu::noinline, gnu::flatten]] void L2Column::atomic(Visit& visit) {
  const Packet& packet = visit.packet;
  Slice& home = slices_[visit.home];
  const bool moves_on = std::exchange(home.last_atomic, packet.line) != packet.line;
  const bool is_whole = std::popcount(packet.words) * 4U == packet.operations * kSectorBytes;
  Ticks busy = is_whole ? std::min(clock_, atomic_) * packet.operations
                        : atomic_ * packet.operations + atomic_line_ * moves_on;
  if (packet.takes_halves) {
    // See atomic.f64.whole_line and atomic.swap.whole_line.
    const unsigned steps = packet.operations * count_half_sectors(packet.words) / count_sectors(packet.words);
    busy = std::max(busy, clock_ * steps);
  }
  if (packet.kind == Packet::Kind::atomic) busy += atomic_return_ * packet.operations;
  const Cycle arrived = visit.time;
  const Ticks entering = write_ * packet.request_flits();
  visit.tally.add(Counted::l2_in_busy, entering);
  const Cycle entered = slices_[visit.own].in.reserve(arrived, entering);
  visit.tally.add(Counted::l2_lookup_busy, busy);
  visit.time = std::max(entered, home.lookup.reserve(arrived, busy));
  if (packet.adds_floats) {
    // A sum of floats waits for the one before it in its sector, while those of other sectors go ahead: see
    // atomic.f32.one_address.
    constexpr unsigned kFloatClocks = 3;
    const unsigned in_a_row = divide_up<unsigned>(packet.operations, count_sectors(packet.words));
    const std::uint32_t sector = packet.line * 4 + std::countr_zero(packet.words) / 8;
    const Ticks chain = clock_ * kFloatClocks * in_a_row;
    Port& sums = float_sums_[scatter(sector, float_sums_.size())];
    visit.time = std::max(visit.time, sums.reserve(arrived, chain));
    busy = std::max(busy, chain);
  }
  if (visit.own != visit.home) cross(visit, packet.request_flits() + packet.reply_flits());
  visit.tally.add(Counted::atomic_busy_cycles, busy);
  ++visit.tally[Counted::atomic_requests];
  visit.tally[Counted::atomic_queue_cycles] += visit.time - arrived;
  fetch_and_finish(visit, packet.words & ~home.tags.look_up(visit.key, visit));
}

// Like the home's time for a far read, the link's is taken now.
void L2Column::cross(Visit& visit, unsigned flits) {
  visit.tally.add(Counted::l2_link_busy, link_flit_ * flits);
  visit.time = std::max(visit.time, link_.reserve(now_, link_flit_ * flits));
}

void L2Column::drop_copies(Visit& visit, unsigned spared) {
  for (unsigned partition = 0; partition < slices_.size(); ++partition) {
    if (partition == visit.home || partition == spared) continue;
    if (!slices_[partition].tags.invalidate(visit.key, whole_sectors(visit.packet.words))) continue;
    cross(visit, 1);
    dropped_ = {visit.key.line, whole_sectors(visit.packet.words)};
    copy_is_back_ = visit.time + Cycle{2} * config_.far_latency;
  }
}

void L2Column::fetch_and_finish(Visit& visit, Words missing) {
  visit.tally[Counted::l2_hits] += count_sectors(visit.packet.words) - count_sectors(missing);
  if (missing == 0) return finish_at_home(visit, false);
  const MissTable::Token token = waiting_.add(visit.packet);
  waiting_[token].time = visit.time;
  const Words fresh = misses_.add(visit.key.line, slices_[visit.home].tags.fetched_for(missing), token);
  visit.tally[Counted::l2_misses] += count_sectors(missing & fresh);
  visit.tally[Counted::l2_merges] += count_sectors(missing & ~fresh);
  if (fresh != 0) ask_dram(visit, visit.home, Packet::Kind::read, {visit.key.line, fresh});
}

void L2Column::finish_at_home(Visit& visit, bool has_crossed) {
  const Words words = visit.packet.words;
  if (visit.packet.writes()) {
    insert(visit, visit.home, words, Source::atomic);
    drop_copies(visit, visit.home);
  } else if (visit.own != visit.home) {
    const Words copied = slices_[visit.own].tags.fetched_for(words);
    insert(visit, visit.own, copied, Source::fill);
    cross(visit, has_crossed ? 0 : count_sectors(copied));
  }
  reply(visit, true);
}

void L2Column::take_dram_reply(const Packet& reply) {
  if (slices_[layout_.home(reply.line)].under_way-- == config_.mshrs && --full_slices_ == 0)
    tallies[reply.launch][Counted::l2_mshr_stalls] += now_ - stalled_since_;
  if (reply.kind != Packet::Kind::read) return;
  const Place place = place_of(reply.line);
  // The words can have a dirty line's way only once DRAM has taken that.
  const std::size_t asked = dram_requests.size();
  insert(visit_for(reply, place, {}), place.home, reply.words, Source::fill);
  const Cycle filled = now_ + (dram_requests.size() != asked ? write_back_time_ : 0);
  unsigned served = 0;  // A bit for each partition.
  misses_.fill(reply.line, reply.words, [&](MissTable::Token token) {
    if (token == MissTable::kNobody) return;
    const Packet& request = waiting_[token];
    Visit visit = visit_for(request, place, asker_of(request.core, request.column));
    visit.time = std::max(visit.time, filled);
    finish_at_home(visit, (served >> visit.own & 1) != 0);
    served |= 1U << visit.own;
    waiting_.remove(token);
  });
}

void L2Column::occupy_to_read(Visit& visit, unsigned partition, Words words) {
  Slice& slice = slices_[partition];
  const Ticks out = read_ * count_sectors(words);
  visit.tally.add(Counted::l2_lookup_busy, clock_);
  visit.tally.add(Counted::l2_in_busy, read_request_);
  visit.tally.add(Counted::l2_out_busy, out);
  const Cycle entered = slice.in.reserve(visit.time, read_request_);
  visit.time = slice.out.reserve(slice.lookup.reserve(entered, clock_), out);
}

void L2Column::occupy_to_write(Visit& visit, unsigned partition, Ticks in, Ticks lookup) {
  Slice& slice = slices_[partition];
  visit.tally.add(Counted::l2_lookup_busy, lookup);
  visit.tally.add(Counted::l2_in_busy, in);
  visit.time = slice.lookup.reserve(slice.in.reserve(visit.time, in), lookup);
}

void L2Column::insert(const Visit& visit, unsigned partition, Words words, Source source) {
  slices_[partition].tags.insert(visit.key, words, source, visit, [&](const WriteBack& dirty) {
    ++visit.tally[Counted::l2_write_backs];
    if (dirty.has_gaps) ask_dram(visit, partition, Packet::Kind::uncached_read, {dirty.line, dirty.words});
    ask_dram(visit, partition, Packet::Kind::write, {dirty.line, dirty.words});
  });
}

[[gnu::noinline]] void L2Column::ask_dram(const Visit& visit, unsigned home, Packet::Kind kind,
                                          LineAccess access) {
  if (++slices_[home].under_way == config_.mshrs && full_slices_++ == 0) stalled_since_ = now_;
  Packet& request = dram_requests.emplace_back(visit.packet);
  request.time = visit.time;
  request.kind = kind;
  request.line = access.line;
  request.words = access.words;
  visit.tally[request.writes() ? Counted::dram_write_bytes : Counted::dram_read_bytes] +=
      count_bursts(access.words) * kBurstBytes;
}

void L2Column::reply(const Visit& visit, bool went_home) {
  const Packet& packet = visit.packet;
  const bool is_far = went_home && visit.own != visit.home;
  Cycle leaves = visit.time + is_far * config_.far_latency;
  if (packet.line == dropped_.line && (packet.words & dropped_.words) != 0 && visit.own != visit.home &&
      !packet.writes()) [[unlikely]]
    leaves = std::max(leaves, copy_is_back_);
  replies_->emplace_back(packet).time = leaves + config_.latency + visit.distance;
}

}  // namespace warpsim::timing
