// Everything beyond the cores: address translation, the network, L2 and DRAM, and the copy engines.
#pragma once

#include "support/crew.hpp"
#include "timing/memory/copy_engine.hpp"
#include "timing/memory/dram_channel.hpp"
#include "timing/memory/exchange.hpp"
#include "timing/memory/l2_column.hpp"
#include "timing/memory/network_region.hpp"
#include "timing/memory/translation_stage.hpp"
#include "timing/parts.hpp"

namespace warpsim::timing {

/// Fewer packets than this are handled sooner than other threads could join in.
inline constexpr std::size_t kPacketsWorthSharing = 400;

/// What a launch waits for its page tables, if so many of L2's lines have been pushed out since the last one
/// began.
Cycle page_table_wait(const config::Config& config, std::uint64_t evictions);

class MemorySystem {
 public:
  MemorySystem(const config::Config& config, Observers observers, Crew& crew,
               std::pmr::memory_resource* arena);

  /// No request has an effect on any core, or on L2 through DRAM, sooner than this.
  Cycle least_latency() const;
  Cycle next_event() const;
  /// When it is idle: makes what follows independent of the time, and forgets what it has counted.
  void restart(Cycle now);

  /// That wait, for a launch that begins now. It counts the evictions by launches that have ended, and by
  /// what was absorbed.
  Cycle walk_page_tables();
  void note_evictions(std::uint64_t lines) { evictions_ += lines; }
  /// Returns that count, and sets it.
  std::uint64_t exchange_evictions(std::uint64_t lines);

  /// A core's requests of this window. `run` takes them, and clears the list.
  void collect(unsigned core, Fifo<Packet>& requests);

  using Deliver = std::function<void(std::span<const Packet>)>;
  /// Runs the window, and calls `deliver` with the replies, for different regions of the network at once.
  /// `meanwhile` is other work for the same threads.
  void run(Cycle start, Cycle end, const std::function<void()>& meanwhile, const Deliver& deliver);

  /// Takes a transfer's next bytes as moved with nothing beside them. `absorb_transfers` leaves their lines
  /// in L2.
  void pass(TransferRequests& transfer, std::uint64_t bytes);
  /// Call it before anything else is simulated.
  void absorb_transfers();
  /// Leaves in L2 what some requests would, but takes no time. Their lines are as the cores see them.
  void absorb(std::span<Packet> requests);
  /// Whether such a read would hit in its core's partition. L2 is left as it is.
  bool holds(Packet read);
  /// Has the rest of a transfer compete with the cores. It must live until it is done or withdrawn.
  void submit(TransferRequests& transfer);
  void withdraw(const TransferRequests& transfer);

  /// Starts to count for a new launch.
  void clear_tallies(LaunchSlot launch);
  void add_tallies(LaunchSlot launch, Tally& sum);
  struct Traffic {
    std::uint64_t l2_sectors = 0, dram_bytes = 0;
  };
  /// So far. L2 alone counts it, so it is quicker to sum than the tallies.
  Traffic traffic(LaunchSlot launch);
  /// When L2 served the last of the launch's requests. kNever if it has not yet served that many.
  Cycle last_served(LaunchSlot launch, std::uint64_t requests) const;

 private:
  struct Passed {
    TransferRequests transfer;
    std::uint64_t bytes;
  };

  struct Room : SortingRoom {
    std::vector<Packet> sent;  ///< On their way into an Exchange.
  };

  /// The copy engines are one more sender and receiver, and their requests one more launch's.
  unsigned copy_region() const { return regions_.size(); }
  LaunchSlot copy_slot() const { return config_.dispatch.max_launches; }
  /// Gives a request their slot, and its physical line.
  void translate_as_copy(Packet& request);
  /// The same for a transfer's request, and where it comes from.
  Packet addressed(Packet request);
  void absorb_addressed(std::span<Packet> requests);

  Room& own_room() { return rooms_[crew_.member()]; }
  template <typename Visit>
  void each_tallies(Visit visit);
  void carry_requests(Cycle end);
  void carry_region_requests(unsigned region, Cycle end);
  void translate(Cycle end);
  void run_column(L2Column* column, unsigned number, Cycle end);
  void run_l2(Cycle start, Cycle end, const std::function<void()>& meanwhile);
  void carry_replies(unsigned region, Cycle end, const Deliver* deliver);
  std::size_t route_from_l2();
  void run_dram(Cycle end, std::size_t requests);

  const config::Config& config_;
  Crew& crew_;
  Layout layout_;
  std::optional<TranslationStage> translation_;
  std::vector<NetworkRegion> regions_;
  std::vector<std::uint16_t> region_of_core_;
  std::vector<std::vector<Fifo<Packet>*>> collected_;  ///< By region.
  std::vector<Room> rooms_;                            ///< By thread.
  std::size_t collected_count_ = 0;
  Parts<L2Column> columns_;
  Parts<DramChannel> channels_;
  std::vector<CopyEngine> copy_engines_;
  std::vector<Passed> passed_;
  bool holds_lines_ = false;  ///< Other than those that pass through.
  bool is_full_ = false;      ///< Half of L2's lines have once been pushed out between two launches.
  Exchange to_columns_, to_regions_;
  std::vector<Packet> between_columns_;
  std::uint64_t evictions_ = 0;
  Cycle origin_ = 0;              ///< Of the last restart.
  std::size_t dram_replies_ = 0;  ///< In the last window.
};

}  // namespace warpsim::timing
