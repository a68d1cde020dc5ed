// What a column of L2 takes in although no core waits for it: the lines of transfers that take no time, and
// what its mechanisms fetch.
#include "timing/memory/l2_column.hpp"

namespace warpsim::timing {

void L2Column::absorb(const Packet& request, const Batch& batch, unsigned index) {
  const Place place = place_in(batch, index, request.line);
  const unsigned own = batch.owns[index];
  const SliceTags::Request served{request, request.time, tallies[request.launch]};
  const std::uint64_t evictions = served.tally[Counted::l2_evictions];
  for (unsigned partition = 0; partition < slices_.size(); ++partition) {
    SliceTags& tags = slices_[partition].tags;
    const auto forget = [](const WriteBack&) {};
    if (partition != place.home && partition != own) {
      if (request.writes()) tags.invalidate(place.key, whole_sectors(request.words));
    } else if (request.writes()) {
      // An upload is slow enough that DRAM has its lines by the time that anything needs their ways.
      const bool stays_dirty = partition == place.home && !request.passes_through;
      tags.insert(place.key, request.words, stays_dirty ? Source::write : Source::copy_of_write, served,
                  forget);
    } else {
      tags.insert(place.key, whole_bursts(request.words), Source::fill, served, forget);
    }
    if (tags.open() != nullptr) tags.open()->take_fetches();
  }
  absorbed_evictions += served.tally[Counted::l2_evictions] - evictions;
}

bool L2Column::holds(const Packet& read) {
  const Place place = place_of(read.line);
  return (read.words & ~slices_[layout_.partition_of_core(read.core)].tags.peek(place.key)) == 0;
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
  const Visit visit = visit_for(request, place_of(request.line), {});
  const Slice& home = slices_[visit.home];
  const bool is_prefetch = request.purpose == CacheAccess::Kind::prefetch;
  const Words missing = request.words & ~home.tags.open()->peek(SliceTags::block(visit.key));
  const Words fresh = whole_bursts(missing) & ~misses_.asked(request.line);
  if (fresh == 0 || (is_prefetch && home.under_way + 1 >= config_.mshrs)) return;
  misses_.add(request.line, fresh, MissTable::kNobody);
  visit.tally[Counted::l2_prefetches] += is_prefetch;
  ask_dram(visit, visit.home, Packet::Kind::read, {request.line, fresh});
}

}  // namespace warpsim::timing
