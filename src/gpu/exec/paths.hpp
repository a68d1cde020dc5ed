// Divergence: where each of a warp's lanes is in the program.
//
// Lanes at the same place form a path. The path that is earliest in the program runs, and absorbs each path
// that it catches up with. Lowering lays blocks out so that this reconverges lanes as soon as they can. Later
// paths run first only while it waits for them: at a barrier, for a token, at a meeting (meeting.hpp), or in
// a loop that polls memory (spinning.hpp).
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "exec/lanes.hpp"

namespace warpsim::exec {

/// What blocked lanes wait for: any number below 2^24 that their waker knows too, such as a shared address.
using Token = u32;

/// Some lanes, and where they are in the program.
struct Place {
  u32 pc = 0;
  Mask lanes = 0;
};

class Paths {
 public:
  enum class State : std::uint8_t { ready, gave_way, at_meeting, at_barrier, blocked };
  static constexpr u32 kNowhere = std::numeric_limits<u32>::max();

  void start(Mask lanes);

  u32 pc() const { return pc_; }
  /// The lanes that run now. None, if the warp has finished, waits at a barrier or is blocked.
  Mask active() const { return active_; }
  bool is_whole() const { return parked_count_ == 0; }
  bool finished() const { return active_ == 0 && is_whole(); }
  /// The lanes in this state, apart from those that run.
  Mask parked(State state) const;
  /// The running path must stop on reaching this place, by `go_to`.
  u32 rejoin_pc() const { return rejoin_pc_; }

  void go_to(u32 pc) {
    pc_ = pc;
    if (pc >= rejoin_pc_) reschedule(State::ready);
  }

  /// The lanes of `taken` go to `target`, and the others to the next operation.
  void branch(Mask taken, u32 target) {
    if (taken == active_) {
      go_to(target);
    } else if (taken == 0) {
      go_to(pc_ + 1);
    } else {
      split(taken, target);
    }
  }

  /// Whether the other paths do nothing but wait for the running one to catch up.
  bool only_waits_ahead() const;
  /// For whoever has run such a warp by the same rules: its lanes are now at these places.
  void move_to(Place running, std::span<const Place> others) {
    pc_ = running.pc;
    active_ = running.lanes;
    parked_count_ = 0;
    rejoin_pc_ = kNowhere;
    if (!others.empty()) park_all(others);
  }

  void exit(Mask lanes);
  void wait_at_barrier();
  void leave_barrier();
  /// Of a warp that has stopped: the place of its barrier and the lanes there, unless some are blocked.
  std::optional<std::pair<u32, Mask>> arrival() const;
  /// Of the running lanes, `waiting` stay at this operation, to try it again once their token wakes them. The
  /// others go on.
  void block(Mask waiting, Token token);
  /// Wakes the lanes that wait for the token. If others are running, they get their turn when those stop or
  /// give way. True if the warp had stopped, and now runs.
  bool unblock(Token token);
  /// Likewise for lanes that wait for anything, a barrier too.
  bool unblock_all();
  /// Of the running lanes, `waiting` stay at this meeting. The others go on, and so do `met`, from theirs.
  void meet(Mask waiting, Mask met);

  /// Lets the other paths run until one reaches `stop`, or none is left that can.
  void give_way(u32 stop = kNowhere);
  bool has_stop() const { return stop_ != kNowhere; }
  /// Ends all giving way.
  void take_back();
  /// The lanes that have been given a turn since the last call.
  Mask take_resumed();

  /// Calls `visit(pc, lanes, state)` for each path. One that waits at a barrier is at that barrier's place.
  template <typename Visit>
  void each(Visit visit) const {
    if (active_ != 0) visit(pc_, active_, State::ready);
    for (unsigned i = 0; i < parked_count_; ++i) {
      const Path& path = parked_[i];
      visit(path.state == State::at_barrier ? path.pc - 1 : path.pc, path.lanes, path.state);
    }
  }
  bool operator==(const Paths&) const = default;

 private:
  struct Path {
    u32 pc;
    Mask lanes;
    State state : 8;
    Token token : 24 = 0;
    bool operator==(const Path&) const = default;
  };

  void split(Mask taken, u32 target);
  void park(Path path);
  void park_all(std::span<const Place> places);
  void wake(State state);
  /// After a wake. True if the warp had stopped, and now runs.
  bool resume();
  u32 earliest_ready() const;
  /// Parks the running path in this state, and runs the earliest ready one.
  void reschedule(State state);

  u32 pc_ = 0;
  Mask active_ = 0;
  u32 rejoin_pc_ = kNowhere;
  u32 stop_ = kNowhere;
  std::uint8_t parked_count_ =
      0;  ///< The members so far are in the first of a Warp's lines of the host's cache.
  Mask resumed_ = 0;
  std::array<Path, kWarpSize> parked_{};
};

}  // namespace warpsim::exec
