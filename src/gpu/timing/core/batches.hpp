// One kind of a warp's asynchronous work, in the groups that the warp has committed. It finishes in order.
#pragma once

#include <vector>

#include "warpsim/time.hpp"

namespace warpsim::timing {

class Batches {
 public:
  /// For work that is done at this time, or with kNever, when `finish` says.
  void add(Cycle done) {
    Batch& batch = batches_.back();
    done == kNever ? void(++batch.open) : void(batch.done = std::max(batch.done, done));
  }

  void finish(Cycle done) {
    Batch& batch = *std::ranges::find_if(batches_, [](const Batch& each) { return each.open != 0; });
    batch = {batch.open - 1, std::max(batch.done, done)};
  }

  void commit() {
    batches_.emplace_back();
    // A warp needn't ever wait, and can't tell so many apart.
    constexpr std::size_t kMost = 64;
    if (batches_.size() <= kMost) return;
    batches_[1] = sum(2);
    batches_.erase(batches_.begin());
  }

  /// When all but the latest `left` groups are done, after which it forgets them. kNever if that isn't known.
  Cycle drain(std::size_t left) {
    const std::size_t count = batches_.size() - 1 - std::min(left, batches_.size() - 1);
    const Batch awaited = sum(count);
    if (awaited.open != 0) return kNever;
    batches_.erase(batches_.begin(), batches_.begin() + static_cast<std::ptrdiff_t>(count));
    return awaited.done;
  }

  struct Batch {
    unsigned open = 0;
    Cycle done = 0;  ///< Of those that aren't open.
  };
  /// Committed or not.
  Batch all() const { return sum(batches_.size()); }

 private:
  Batch sum(std::size_t count) const {
    Batch total;
    for (std::size_t i = 0; i < count; ++i)
      total = {total.open + batches_[i].open, std::max(total.done, batches_[i].done)};
    return total;
  }

  std::vector<Batch> batches_{Batch()};  ///< The last is not committed.
};

}  // namespace warpsim::timing
