// Keeps time in the table of when each sector was last used, and reads from it what L2 would now hold.
#pragma once

#include <set>

#include "exec/usage.hpp"
#include "timing/memory/memory_system.hpp"

namespace warpsim::sampling {

/// The last use of some of a line's sectors from one half of the GPU.
struct LineUse {
  timing::Line line = 0;
  std::uint8_t sectors = 0;  ///< A bit for each.
  std::uint8_t side = 0;
  bool writes = false;
  std::uint8_t epoch = 0;
};

/// How many of the latest uses can leave a trace in an L2 of this size.
constexpr std::size_t lasting_uses(std::uint64_t l2_bytes) { return l2_bytes / timing::kLineBytes * 3 / 2; }

/// The half of the GPU that takes each of a launch's groups, if they are dealt in turn and every core has
/// room. So launch after launch may find its data on its own side.
std::vector<std::uint8_t> sides_in_turn(const config::Config& config, std::uint64_t groups);

/// Leaves in L2 what these uses would, the earliest first. A share of their lines is put on both sides.
void warm(timing::MemorySystem& memory, std::span<const LineUse> uses, std::uint64_t l2_bytes,
          double on_both_sides = 0);

/// Uses of lines that no launch has, enough to fill L2. A share of them are writes.
std::vector<LineUse> strangers(std::uint64_t l2_bytes, double written_share);

/// From 0 for a sector that any L2 still has after uses of so many others, to 1 for one that none has.
double coldness_after(double sectors);

class Recency {
 public:
  explicit Recency(config::Config config) : config_(std::move(config)) {}

  exec::Usage& usage() { return usage_; }

  /// So that what it reads and writes is known to be later than what earlier launches did.
  void before_launch();
  /// For the launch whose groups come next.
  void expect_groups(std::uint64_t count);
  /// Call before each group that stamps the table.
  void before_group(std::uint64_t number) { turn_to(side_of(number)); }
  /// For a copy or a fill, of which L2 hears at once. It must stay later than the uses that it has yet to
  /// see.
  void note_transfer(std::span<const AddressRows> reads, std::span<const AddressRows> writes);
  /// Its epoch, or 0.
  std::uint8_t last_use(Address address);
  /// Of a sector that was last used then.
  double coldness(std::uint8_t epoch) const;
  /// 1 if only the side that takes this group has the sector, -1 if only the other has, and otherwise 0.
  int nearness(Address address, std::uint64_t group);

  /// The latest uses since the last call, the earliest first.
  std::vector<LineUse> take_uses(std::size_t most);
  /// L2 has seen the uses so far for itself.
  void forget_uses();
  /// Between launches.
  void drop_idle_blocks();

 private:
  std::uint8_t side_of(std::uint64_t group) const;
  void turn_to(std::uint8_t side);
  void next_epoch();
  /// Makes room for new epochs: the older half become one, and what was that old already is dropped.
  void age();
  void list_uses(unsigned block, std::size_t most, std::vector<LineUse>& uses) const;

  config::Config config_;
  std::vector<std::uint8_t> sides_{0};  ///< Of the first rounds. Later ones are like the middle one.
  exec::Usage usage_;
  std::array<std::uint64_t, 256> began_{};  ///< For each epoch, the sectors that had been noted by then.
  std::set<unsigned> idle_blocks_;          ///< Those that were empty when last aged.
  std::uint8_t first_unseen_ = 1;
  std::uint64_t seen_sectors_ = 0;
};

}  // namespace warpsim::sampling
