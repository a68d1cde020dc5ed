// A core's L1 data cache and its end of the network. It is written through. A line takes a way when it
// misses, so misses under way use up capacity; but it is the MSHRs that limit them, never the ways.
#pragma once

#include "timing/core/request_queue.hpp"
#include "timing/mailbox.hpp"
#include "timing/memory/miss_table.hpp"
#include "timing/memory/open_tags.hpp"

namespace warpsim::timing {

class L1Cache {
 public:
  /// Names whoever waits for a reply.
  using Token = MissTable::Token;
  using Key = PackedTags::Key;
  /// The instruction that asks for a line.
  struct Requester {
    Cycle time;    ///< When the line is looked up.
    Cycle issued;  ///< When the instruction was.
    Tally& tally;
    Token token;
    std::uint32_t pc;
    std::uint8_t warp;
    LaunchSlot launch;
    bool adds_floats = false, takes_halves = false;  ///< As in MemoryUse.
    RequestQueue::Reach reach{};
  };

  L1Cache(const config::Config& config, unsigned core, std::vector<CacheWatcher*> watchers,
          std::pmr::memory_resource* arena);

  void reset(std::uint64_t bytes) { open_ ? open_->reset(bytes) : tags_.reset(bytes); }

  Key key_of(Line line) const { return tags_.key(line, line); }
  /// How many tags an access looks up.
  std::size_t lookups(std::span<const LineAccess> lines) const {
    return open_ ? open_lookups(lines) : lines.size();
  }

  struct Loaded {
    unsigned awaited = 0;  ///< Lines, for each of which the token will come back,
    unsigned fetched = 0;  ///< and those that were asked for.
    unsigned sectors = 0;
    unsigned missed = 0;  ///< Sectors that were neither here nor on their way,
    unsigned merged = 0;  ///< and those that were on their way.
  };
  /// The lines are looked up at this interval, from the requester's time on.
  Loaded load(std::span<const LineAccess> lines, Ticks interval, const Requester& requester);

  void store(Key key, Words words, const Requester& requester);
  /// For an uncached read or an atomic. The token comes back, but for a reduction.
  void pass_on(Line line, Words words, Packet::Kind kind, unsigned operations, const Requester& requester);

  /// Whether another instruction may start. All its lines are then taken, so the limits can be passed by that
  /// much.
  bool has_room() const { return reads_ < config_.l1.mshrs && queue_.has_room(); }

  /// `now` is the end of the window in which it was sent. Returns when the core must run for it.
  Cycle post_reply(const Packet& reply, Cycle now) {
    if (reply.brings_data()) replies_.post(reply);
    if (!reply.writes()) return reply.time;
    queue_.acknowledge(reply, now);
    return std::min(reply.brings_data() ? reply.time : kNever, queue_.next_release());
  }
  /// Lets the replies that reach the core before `end` in, as fast as its port takes them.
  void open_until(Cycle end);
  std::size_t due_replies() const { return replies_.due().size(); }
  Cycle next_reply() const { return replies_.next(); }
  /// Takes the next reply, and calls `answered(token)` for each line that it completes.
  template <typename Answered>
  void take_reply(Answered answered);

  RequestQueue& queue() { return queue_; }
  const RequestQueue& queue() const { return queue_; }

  void preload_ahead(Lead lead) const;
  /// For a window with about so many lines to look up, and to store.
  void preload_all(unsigned lookups, unsigned stores) const;

  void preload_for_store(Key key, Words words) const {
    tags_.preload_set(key);
    tags_.preload_for_write(key, words);
    queue_.preload_for_store(key.line);
  }

  /// The core's. They outlive a launch, whose last prefetches may come later.
  Tallies tallies;

 private:
  Loaded load_packed(std::span<const LineAccess> lines, Ticks interval, const Requester* requester);
  Packet request_for(LineAccess access, Packet::Kind kind, const Requester& requester) const;
  void count_reads(unsigned count, const Requester& requester);
  void send(const Packet& request, const Requester& requester);

  // With open tags:
  std::size_t open_lookups(std::span<const LineAccess> lines) const;
  OpenTags::Cause cause(CacheAccess::Kind kind, const Requester& requester) const;
  void load_openly(Line line, Words words, const Requester& requester, Loaded& loaded);
  void store_openly(Line line, Words words, const Requester& requester);
  void fill_openly(const Packet& reply);
  void start_fetches(const Requester& requester);

  const config::Config& config_;

  std::uint16_t core_;
  Ticks reply_flit_;
  unsigned reads_ = 0;    ///< Under way.
  Cycle full_since_ = 0;  ///< When they last came to take all the MSHRs.
  Port reply_port_;
  std::unique_ptr<OpenTags> open_;
  PackedTags tags_;  ///< Unless there are open ones.
  Mailbox<Packet> replies_;
  MissTable misses_;
  RequestQueue queue_;
};

template <typename Answered>
void L1Cache::take_reply(Answered answered) {
  const Packet& reply = replies_.front();
  replies_.pop();
  if (!reply.writes() && reads_-- == config_.l1.mshrs)
    tallies[reply.launch][Counted::l1_mshr_stalls] += reply.time - full_since_;
  if (reply.kind != Packet::Kind::read) return answered(reply.token);
  if (open_) [[unlikely]] {
    fill_openly(reply);
  } else if (tags_.insert(tags_.key_in(reply.token, reply.line), reply.words).exists) {
    // It lost its way while it waited.
    ++tallies[reply.launch][Counted::l1_evictions];
  }
  misses_.fill(reply.line, reply.words, [&](Token token) __attribute__((always_inline)) {
    if (token != MissTable::kNobody) answered(token);
  });
}

}  // namespace warpsim::timing
