// The requests that wait to leave a core. They take their turns in order, at the port's rate, and a write
// only while few enough are unacknowledged. The real buffer is in no hurry to send a store: it lingers for a
// while after its turn, and later stores to its line can join it for as long as they keep coming.
#pragma once

#include <array>
#include <vector>

#include "config/config.hpp"
#include "support/preload.hpp"
#include "timing/credits.hpp"
#include "timing/fifo.hpp"
#include "timing/memory/packet.hpp"

namespace warpsim::timing {

/// At a core's port with this rate.
inline Ticks flit_time(const config::Config& config, double flits_per_cycle) {
  return config.ideal.network_bandwidth ? Ticks() : Ticks::of(1 / flits_per_cycle);
}

class RequestQueue {
 public:
  explicit RequestQueue(const config::Config& config);

  /// Which earlier stores a store can join.
  struct Reach {
    unsigned requests = 0;  ///< They are among so many last ones.
    /// A warp's run of stores stays together in the real queues, whatever comes between them in ours.
    bool ignores_gap = false;
  };
  /// The request's own time may be later than `now`. False if it joined an earlier one.
  bool add(const Packet& request, Cycle now, Reach reach);
  /// Likewise for so many reads. `make(place, index)` writes each in its place, since the host is slow to
  /// copy what it has only just written.
  template <typename Make>
  void add_reads(unsigned count, Make make) {
    added_ += count;
    added_flits_ += count;
    if (!held_.empty()) [[unlikely]] {
      for (unsigned index = 0; index < count; ++index) make(*held_.extend(1), index);
      return;
    }
    Packet* const requests = sent.extend(count);
    for (unsigned index = 0; index < count; ++index) {
      preload_for_appending(requests + index);
      make(requests[index], index);
      requests[index].time = take_turn(requests[index].time, 1);
    }
  }
  /// `now` is the end of the window in which it was sent.
  void acknowledge(const Packet& reply, Cycle now) {
    if (std::exchange(credits_taken_until_, now) != now) write_flits_ -= credits_.take_before(now);
    credits_.post(reply.time, reply.request_flits(), now);
  }
  /// When a request that waits for an acknowledgement may get it. Call `release` then.
  Cycle next_release() const { return held_.empty() ? kNever : credits_.next(); }
  void release(Cycle now);

  void pause(Cycle now, Cycle cycles) { port_.reserve(now, Ticks::whole(cycles)); }

  /// When the first store that lingers is due to go.
  Cycle next_departure() const { return lingering_.empty() ? kNever : lingering_.front().time; }
  /// Ends a window: adds the stores that go before `end` to `sent`.
  void close(Cycle end);

  /// False while it is full of requests that wait for acknowledgements.
  bool has_room() const { return held_.size() < turns_.size(); }
  /// Until then it is full of requests that wait for the port.
  Cycle moves_up_at() const { return turns_[oldest_turn_]; }

  void preload_for_sending() const {
    preload(turns_.data(), std::min<std::size_t>(turns_.size(), 32));
    preload(sent.begin(), 8);
  }
  const void* end_of_busy_part() const { return &last_stores_; }
  void preload_marks() const {
    preload(&last_stores_);
    preload(lingering_.begin(), lingering_.size() + 4);
  }
  void preload_for_store(Line line) const { preload(&last_stores_[scatter(line, last_stores_.size())]); }

  /// The port's time for all the requests so far, without what merged into them.
  Ticks time_queued() const { return flit_ * added_flits_; }

  /// Those that are sure to leave as they are. The reader clears it.
  Fifo<Packet> sent;

 private:
  /// How much had been added before a store. The counts wrap round, so only differences mean anything.
  struct Mark {
    std::uint16_t requests = 0, flits = 0, stores = 0;
    std::uint16_t joined = 0;  ///< When it was made or last joined.
  };

  bool merge(const Packet& store, Cycle now, Reach reach);
  /// The store that was added at this mark, if it is near enough and has not gone by that time.
  Packet* find_store(const Mark& mark, Cycle time, Reach reach);
  /// Takes the acknowledgements that the request has to wait for. False if they have not come by now.
  bool make_way_for(const Packet& request, Cycle now);
  void send_held(Cycle now);
  void send(const Packet& request);
  Cycle take_turn(Cycle time, unsigned flits) {
    const Cycle turn = turns_[oldest_turn_] = port_.reserve(time, flit_ * flits);
    oldest_turn_ = oldest_turn_ + 1 == turns_.size() ? 0 : oldest_turn_ + 1;
    return turn;
  }

  Ticks flit_;
  unsigned max_write_flits_, merge_flits_, merge_cycles_, merge_gap_, write_flits_ = 0;
  Port port_;
  Credits credits_;
  Cycle credits_taken_until_ = 0;
  Fifo<Packet> held_;
  Fifo<Packet> lingering_;    ///< With the times at which they go.
  std::vector<Cycle> turns_;  ///< A ring of the latest.
  std::size_t oldest_turn_ = 0;
  std::uint16_t added_ = 0, stores_added_ = 0, stores_sent_ = 0;
  std::uint64_t added_flits_ = 0;
  std::array<Mark, 256> last_stores_{};  ///< By hash of the line. It may be stale.
};

}  // namespace warpsim::timing
