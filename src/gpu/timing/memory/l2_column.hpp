// One slice of each L2 partition. Together they hold every copy of their lines.
//
// A core talks to the slice in its own partition. A line's home slice fetches it, performs its atomics and
// writes it back; the others keep copies. All the latency is added to the reply, which is what lets the rest
// of the GPU run ahead for a window.
#pragma once

#include "timing/memory/layout.hpp"
#include "timing/memory/miss_table.hpp"
#include "timing/memory/packet_sorter.hpp"
#include "timing/memory/slice_tags.hpp"
#include "timing/pool.hpp"

namespace warpsim::timing {

class L2Column {
 public:
  L2Column(const config::Config& config, const Layout& layout, unsigned number = 0, Observers observers = {},
           std::pmr::memory_resource* arena = std::pmr::new_delete_resource());

  void post_request(const Packet& request) { requests_.waiting.post(request); }
  void post_dram_reply(const Packet& reply) { dram_replies_.waiting.post(reply); }

  /// Where up to Layout::kBatch requests belong, and what follows from the cores that ask. That is worked out
  /// for all at once, some time before they are served.
  struct Batch {
    std::array<std::uint32_t, Layout::kBatch> sets, tags, homes, owns, clusters, distances, recents;
  };
  /// Any column finds the same, but for the distances.
  void prepare(Batch* batch, std::span<const Packet> requests) const;
  void preload_for(const Packet& request, const Batch& batch, unsigned index) const;
  /// Leaves in the tags what a transfer's request would, but takes no time and writes nothing back.
  void absorb(const Packet& request, const Batch& batch, unsigned index);
  /// Whether the read would hit in its core's partition.
  bool holds(const Packet& read);

  /// Lets in what reaches it before `end`, with the `arrivals` of `PacketSorter::take_until`.
  template <typename... Arrivals>
  void open_until(Cycle end, SortingRoom& room, Arrivals... arrivals) {
    dram_replies_.open_until(end, room);
    preload_for_dram_replies();
    requests_.open_until(end, room, arrivals...);
  }
  /// Serves that, as far as it can, and adds to `replies`.
  void run(std::vector<Packet>& replies);
  Cycle next_event() const {
    return std::min(dram_replies_.next(), is_stalled() ? kNever : requests_.next());
  }

  void preload_ahead(Lead lead) const;

  /// What else `run` has sent. The reader clears them.
  std::vector<Packet> dram_requests, to_other_columns;
  Tallies tallies;
  std::uint64_t absorbed_evictions = 0;  ///< The reader clears it.

 private:
  using Source = SliceTags::Source;
  struct Slice {
    SliceTags tags;
    Port in, lookup, out;  ///< Every request passes the first two, and a read the third too.
    Line last_atomic = 0;
    unsigned under_way = 0;  ///< Its DRAM requests.
  };
  struct Place {
    SliceTags::Key key;
    unsigned home;  ///< A partition.
  };
  /// What follows from the core that asks.
  struct Asker {
    unsigned own;  ///< Its partition.
    unsigned cluster;
    unsigned distance;  ///< In cycles, beyond the least.
  };
  struct Visit : Place, Asker, SliceTags::Request {};

  /// A read that hit, which others from its cluster can still join.
  struct RecentRead {
    Line line = 0;
    Words words = 0;
    std::uint16_t cluster = 0, places_left = 0;
    Cycle served = 0;
  };

  [[gnu::always_inline]] Place place_of(Line line, bool is_hashed = false) const {
    return {slices_[0].tags.key(line, layout_.number_in_column(line, is_hashed)),
            layout_.home(line, is_hashed)};
  }
  [[gnu::always_inline]] Asker asker_of(unsigned core, unsigned column) const {
    return {layout_.partition_of_core(core), layout_.cluster_of_core(core),
            scatter(core << 16 | column, config_.latency_spread + 1)};
  }
  static Place place_in(const Batch& batch, unsigned index, Line line) {
    return {{line, batch.sets[index], batch.tags[index]}, batch.homes[index]};
  }
  Visit visit_for(const Packet& request, const Place& place, const Asker& asker);
  /// Of the requests that are due, from this one on.
  void prepare_due(Batch& batch, std::size_t first) const;
  void preload_for_dram_replies() const;
  /// For the DRAM reply that is so many after the next.
  void preload_waiters(std::size_t ahead) const;
  void serve_all();
  void serve(const Packet& request, const Batch& batch, unsigned index);

  void read(Visit& visit, RecentRead& recent);
  void write(Visit& visit);
  void atomic(Visit& visit);
  /// Has the request wait in the home slice for these words, if there are any, and otherwise finishes it.
  void fetch_and_finish(Visit& visit, Words missing);
  /// For a read or an atomic whose words are now in the home slice. They may have crossed to its partition
  /// for another.
  void finish_at_home(Visit& visit, bool has_crossed);
  void take_dram_reply(const Packet& reply);

  /// Starts what the slices' mechanisms have asked for, after this access.
  void start_fetches(const Packet& access);
  void fetch_unasked(const Packet& request);

  void occupy_to_read(Visit& visit, unsigned partition, Words words);
  void occupy_to_write(Visit& visit, unsigned partition, Ticks in, Ticks lookup);
  /// Has the request wait for the link between the partitions.
  void cross(Visit& visit, unsigned flits);
  /// In every partition but its home and `spared`.
  void drop_copies(Visit& visit, unsigned spared);
  void insert(const Visit& visit, unsigned partition, Words words, Source source);
  void ask_dram(const Visit& visit, unsigned home, Packet::Kind kind, LineAccess access);
  void reply(const Visit& visit, bool went_home);
  bool is_stalled() const { return full_slices_ != 0; }

  const config::Config::L2& config_;
  const Layout& layout_;
  Cycle write_back_time_;
  Ticks clock_, read_request_, read_, write_, min_write_, atomic_, atomic_line_, atomic_return_, link_flit_;
  Port link_;
  std::vector<Slice> slices_;
  PacketQueue<&Packet::core> requests_;
  PacketQueue<&Packet::line> dram_replies_{std::uint64_t{1} << 32};
  std::vector<Packet>* replies_ = nullptr;  ///< During a run.
  std::array<RecentRead, 64> recent_reads_{};
  LineAccess dropped_{};     ///< The last copy that a write has dropped,
  Cycle copy_is_back_ = 0;   ///< and the earliest that the news can have crossed and the new words followed.
  Line last_far_write_ = 0;  ///< Of part of a sector.
  std::vector<Port> float_sums_ = std::vector<Port>(32);  ///< By a hash of the sector.
  MissTable misses_;
  Pool<Packet> waiting_;
  unsigned full_slices_ = 0;
  Cycle now_ = 0, stalled_since_ = 0;
};

}  // namespace warpsim::timing
