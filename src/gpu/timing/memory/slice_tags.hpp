// The tags of one slice of L2, packed or open, in terms of the packets that it serves.
#pragma once

#include "timing/memory/miss_table.hpp"
#include "timing/memory/open_tags.hpp"

namespace warpsim::timing {

class SliceTags {
 public:
  using Key = PackedTags::Key;

  /// A request in service.
  struct Request {
    const Packet& packet;
    Cycle time;  ///< How far it has come, in place of the packet's.
    Tally& tally;
  };

  SliceTags(const config::Config& config, unsigned slice, Observers observers,
            std::pmr::memory_resource* arena)
      : packed_(config.l2.ways, arena) {
    std::vector<CacheWatcher*> watchers;
    for (const auto& observer : observers) watchers.push_back(observer.get());
    open_ = OpenTags::make_if_needed(config, CacheLevel::l2, slice, watchers);
    const std::uint64_t bytes = config.l2.size / config.l2.slices;
    packed_.reset(open_ ? 0 : bytes);
    if (open_) open_->reset(bytes);
  }

  /// All slices give the same.
  Key key(Line line, std::uint32_t number) const { return packed_.key(line, number); }
  void preload_set(Key key) const { packed_.preload_set(key); }
  void preload_for_write(Key key, Words words) const { packed_.preload_for_write(key, words); }

  Words look_up(Key key, const Request& request) {
    if (open_) [[unlikely]]
      return open_->look_up(block(key), request.packet.words, cause(request));
    return packed_.look_up(key, request.packet.passes_through);
  }
  /// It doesn't count as a use.
  Words peek(Key key) { return open_ ? open_->peek(block(key)) : packed_.look_up(key, true); }
  /// What a miss on these words asks of DRAM.
  Words fetched_for(Words missing) const {
    return whole_bursts(open_ ? open_->fetched_for(missing) : missing);
  }

  /// How words come to be in the slice.
  enum class Source : std::uint8_t { fill, copy_of_write, write, atomic };
  /// Calls `write_back(WriteBack)` for what has to go to DRAM.
  template <typename Write>
  void insert(Key key, Words words, Source source, const Request& request, Write write_back) {
    if (open_) [[unlikely]] {
      insert_openly(block(key), words, source, cause(request));
      for (const WriteBack& dirty : open_->write_backs) write_back(dirty);
      return open_->write_backs.clear();
    }
    const PackedTags::Victim victim =
        packed_.insert(key, words, source >= Source::write, request.packet.passes_through);
    request.tally[Counted::l2_evictions] += victim.exists;
    if (victim.dirty.words != 0) write_back(victim.dirty);
  }

  /// Returns whether it had any of the words.
  bool invalidate(Key key, Words words) {
    return open_ ? open_->invalidate(block(key), words) : packed_.invalidate(key, words);
  }

  /// Null if the tags are packed. Only open ones fetch what nobody waits for.
  OpenTags* open() const { return open_.get(); }
  /// With open tags, the packed ones have one set.
  static OpenTags::Block block(Key key) { return {key.line, key.tag}; }

 private:
  static OpenTags::Cause cause(const Request& request) {
    // What an L1 prefetches is a load like any other here.
    const bool is_for_l1 =
        request.packet.purpose == CacheAccess::Kind::prefetch && request.packet.token != MissTable::kNobody;
    const CacheAccess::Kind kind = is_for_l1 ? CacheAccess::Kind::load : request.packet.purpose;
    return {request.time,
            kind,
            request.packet.pc,
            request.packet.core,
            kNoWarp,
            request.tally,
            request.packet.passes_through};
  }

  [[gnu::noinline]] void insert_openly(OpenTags::Block place, Words words, Source source,
                                       const OpenTags::Cause& why) {
    if (source == Source::fill) return open_->fill(place, words, why);
    source == Source::atomic ? open_->change(place, words, why)
                             : open_->write(place, words, source == Source::write, why);
  }

  PackedTags packed_;
  std::unique_ptr<OpenTags> open_;
};

}  // namespace warpsim::timing
