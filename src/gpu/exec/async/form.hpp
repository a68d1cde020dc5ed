// What the `control` of each asynchronous operation holds.
#pragma once

#include "exec/tensor_map.hpp"

namespace warpsim::exec {

/// The kinds of work that are committed in groups. It is the control of commit_group and wait_for_copies,
/// whose source is how many groups may be left.
enum class Backlog : std::uint8_t { copies, bulk_copies, products, end };

/// Of mbarrier_update.
enum class Arrival : std::uint8_t {
  plain,
  drops,         ///< Later phases expect that many fewer.
  after_copies,  ///< It counts once the work-item's earlier copies are done.
};

/// Of copy_bulk.
struct BulkForm {
  enum class Direction : std::uint8_t { load, store, between_groups, prefetch };
  enum class Update : std::uint8_t { none, add, min, max, increment, decrement, bit_and, bit_or, bit_xor };
  /// Where its sources are. `kFar` is two words: a global address, that of a tensor map, or a shared address
  /// in another group. They are followed by a size, or by coordinates and then im2col's offsets.
  enum Source : std::uint8_t { kNear, kBarrier, kRanks, kFar, kRest = kFar + 2 };

  Direction direction = Direction::load;
  Update update = Update::none;
  TensorMap::Type type = {};  ///< Of an update, if no tensor map gives it.
  std::uint8_t rank : 6 = 0;  ///< Of the tensor, if there is one.
  std::uint8_t is_im2col : 1 = 0;
  std::uint8_t is_multicast : 1 = 0;

  static BulkForm of(u32 control) { return std::bit_cast<BulkForm>(control); }
  u32 control() const { return std::bit_cast<u32>(*this); }
};

/// The bits of an mbarrier, from the lowest: arrivals pending, arrivals expected, bytes pending, and its
/// phase.
inline constexpr u32 kArrivalBits = 20, kByteCountBits = 23;

}  // namespace warpsim::exec
