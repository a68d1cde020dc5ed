// A core's L1 data cache and its end of the network. It is sectored and written through. A line takes a way
// when it misses, so misses under way use up capacity; but it is the MSHRs that limit them, never the ways.
#pragma once

#include "timing/core/coalescer.hpp"
#include "timing/core/request_queue.hpp"
#include "timing/mailbox.hpp"
#include "timing/memory/layout.hpp"
#include "timing/memory/miss_table.hpp"
#include "timing/memory/tag_array.hpp"

namespace warpsim::timing {

class L1Cache {
 public:
  /// Names whoever waits for a reply.
  using Token = MissTable::Token;
  /// When, and for which launch, a line is asked for.
  struct Occasion {
    Cycle time;
    LaunchSlot launch;
    Token token;
  };

  L1Cache(const config::Config& config, const Layout& layout, unsigned core);

  void reset(std::uint64_t bytes) { tags_.reset(bytes); }

  void prefetch(Line line) const {
    tags_.prefetch(key_of(line));
    misses_.prefetch(line);
  }

  struct Lookup {
    bool waits;        ///< The token will come back.
    unsigned fetched;  ///< Sectors that were neither here nor on their way.
  };
  Lookup load(LineAccess access, Occasion occasion);

  void store(LineAccess access, Occasion occasion);
  /// For an uncached read or an atomic. The token comes back, but for a reduction.
  void pass_on(LineAccess access, Packet::Kind kind, unsigned operations, Occasion occasion);

  /// Whether another instruction may start. All its lines are then taken, so the limits can be passed by that
  /// much.
  bool has_room() const { return reads_ < config_.l1.mshrs && queue_.has_room(); }

  void post_reply(const Packet& reply) { replies_.post(reply); }
  /// Lets the replies that reach the core before `end` in, as fast as its port takes them.
  void open_until(Cycle end);
  Cycle next_reply() const { return replies_.next(); }
  /// Takes the next reply, and calls `answered(token)` for each line that it completes.
  template <typename Answered>
  void take_reply(Answered answered);

  RequestQueue& queue() { return queue_; }

 private:
  TagArray::Key key_of(Line line) const { return tags_.key(line, line); }
  void send(LineAccess access, Packet::Kind kind, unsigned operations, Occasion occasion);

  const config::Config& config_;
  const Layout& layout_;
  std::uint16_t core_;
  Ticks reply_flit_;
  unsigned reads_ = 0;  ///< Under way.
  Port reply_port_;
  RequestQueue queue_;
  TagArray tags_;
  Mailbox<Packet> replies_;
  MissTable misses_;
};

template <typename Answered>
void L1Cache::take_reply(Answered answered) {
  const Packet reply = replies_.front();
  replies_.pop();
  if (reply.writes()) {
    queue_.acknowledge(reply);
  } else {
    --reads_;
  }
  if (reply.kind == Packet::Kind::read) {
    tags_.insert(key_of(reply.line), reply.words);
    misses_.fill(reply.line, reply.words, answered);
  } else if (reply.reply_flits() != 0) {
    answered(reply.token);
  }
}

}  // namespace warpsim::timing
