// Everything beyond the cores: the network, L2 and DRAM.
#pragma once

#include "support/crew.hpp"
#include "timing/memory/dram_channel.hpp"
#include "timing/memory/l2_column.hpp"
#include "timing/parts.hpp"

namespace warpsim::timing {

/// What one launch has asked of the memory system.
struct Traffic {
  std::uint64_t l2_sectors = 0;
  std::uint64_t dram_read_bytes = 0, dram_write_bytes = 0;  ///< A write-back counts for whoever forces it.
  std::uint64_t request_flits = 0, reply_flits = 0;
  std::uint64_t unanswered = 0;
  Cycle last_served = 0;  ///< The way back is not counted: waiting for that is part of any launch's overhead.
};

class MemorySystem {
 public:
  MemorySystem(const config::Config& config, Crew& crew);

  const Layout& layout() const { return layout_; }
  /// No request has an effect on any core, or on L2 through DRAM, sooner than this.
  Cycle least_latency() const;
  Cycle next_event() const { return std::min(columns_.next_event(), channels_.next_event()); }

  /// Takes a core's requests, whose columns are set.
  void send(std::span<Packet> requests);
  /// Does all that happens before `end`, and calls `deliver` with the replies. `meanwhile` is other work for
  /// the same threads.
  void run(Cycle end, const std::function<void()>& meanwhile,
           const std::function<void(std::span<const Packet>)>& deliver);

  Traffic& traffic(LaunchSlot launch) { return traffic_[launch]; }
  const Traffic& traffic(LaunchSlot launch) const { return traffic_[launch]; }
  L2Load l2_load() const;

 private:
  void run_dram(Cycle end);

  const config::Config& config_;
  Crew& crew_;
  Layout layout_;
  std::unique_ptr<Network> network_;
  Parts<L2Column> columns_;
  Parts<DramChannel> channels_;
  std::vector<Traffic> traffic_;
  std::size_t l2_work_ = 0, dram_work_ = 0;  ///< Packets posted for the coming run.
};

}  // namespace warpsim::timing
