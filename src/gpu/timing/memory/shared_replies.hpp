// Asynchronous copies ask far ahead, so the cores of one cluster often wait for the same line at once. A
// reply that is still on its way then serves them all, and crosses the cluster's port once.
#pragma once

#include <vector>

#include "config/config.hpp"
#include "timing/memory/layout.hpp"

namespace warpsim::timing {

class SharedReplies {
 public:
  /// For a reply that is about to enter the network. If an equal one is under way, it takes that one's time.
  bool join(Packet& reply, const Layout& layout, const config::Config& config) {
    if (under_way_.empty()) under_way_.resize(kRemembered);
    UnderWay& earlier = place_of(reply, layout);
    if (earlier.line != reply.line || earlier.words != reply.words ||
        earlier.cluster != layout.cluster_of_core(reply.core) || earlier.places_left == 0 ||
        reply.time > earlier.arrives + config.l2.merge_cycles) {
      return false;
    }
    --earlier.places_left;
    reply.time = std::max(reply.time, earlier.arrives);
    return true;
  }

  /// For one that joined none, with its time of arrival.
  void offer(const Packet& reply, const Layout& layout, const config::Config& config) {
    place_of(reply, layout) = {reply.line, reply.words, layout.cluster_of_core(reply.core),
                               config.l2.merged_reads - 1, reply.time};
  }

 private:
  struct UnderWay {
    Line line = 0;
    Words words = 0;
    unsigned cluster = 0, places_left = 0;
    Cycle arrives = 0;
  };
  static constexpr unsigned kRemembered = 4096;

  UnderWay& place_of(const Packet& reply, const Layout& layout) {
    return under_way_[scatter(reply.line * 61 + reply.words + layout.cluster_of_core(reply.core),
                              kRemembered)];
  }

  std::vector<UnderWay> under_way_;
};

}  // namespace warpsim::timing
