// One core: it takes work-groups, and issues their warps' steps on its sub-cores.
#pragma once

#include "exec/matrix/form.hpp"
#include "timing/core/async_state.hpp"
#include "timing/core/instruction_cache.hpp"
#include "timing/core/letter.hpp"
#include "timing/core/load_store_unit.hpp"
#include "timing/core/performer.hpp"
#include "timing/core/residents.hpp"
#include "timing/core/subcore.hpp"
#include "timing/core/swap_loops.hpp"

namespace warpsim::timing {

class Core {
 public:
  Core(const config::Config& config, const exec::Handlers& handlers, unsigned number, Observers observers,
       std::pmr::memory_resource* arena);

  /// Work-groups come in order of time, and only when there is room for them.
  void post_group(const Residency& residency) { arrivals_.push_back(residency); }
  /// `now` is the end of the window in which it was sent. Returns when the core must run for it.
  Cycle post_reply(const Packet& reply, Cycle now) { return memory_.l1().post_reply(reply, now); }
  /// It is for now or later. Those of one time are opened in the order of their posting.
  void post_letter(Letter letter);
  /// Or copies under way, which may come to that.
  bool has_letters() const {
    return !letters_.empty() || (async_ && (async_->open_copies != 0 || !async_->engine.is_idle()));
  }

  /// Does all that happens before `end`. It changes nothing outside the core.
  void run(Cycle end);
  Cycle next_event() const;
  /// Whether the scheduler holds back all of a sub-core's warps that could issue.
  bool is_throttled() const { return std::ranges::any_of(subcores_, &Subcore::is_throttled); }

  void preload_ahead(Lead lead) const;

  // What the last run left. The reader clears the lists.
  exec::WriteLog& log() { return performer_.log(); }
  Fifo<Packet>& requests() { return memory_.l1().queue().sent; }
  Residents& residents() { return residents_; }
  std::vector<Letter> letters_sent;
  std::uint64_t issued = 0;

 private:
  void preload_all();
  template <std::size_t kCount>
  void run_cycles(std::span<Subcore, kCount> subcores);
  /// The next arrival of a reply, a work-group, or an acknowledgement that a request waits for.
  Cycle next_arrival() const;
  /// Likewise, but not of a reply.
  Cycle next_other_arrival() const;
  /// These go on to later cycles for as long as nothing but replies come, and those change nothing for any
  /// warp. They return the cycle that they have reached.
  Cycle take_arrivals(Cycle now);
  Cycle take_replies(Cycle now);
  void note_memory_use();
  void review_memory_room(Cycle now);

  void take_turn(Subcore& subcore, Cycle now);
  /// Like the sub-core's, and it tells the hooks.
  ResidentWarp* ask(Subcore& subcore, Cycle now);
  void issue(Subcore& subcore, ResidentWarp& warp, Cycle now);
  /// For a step that isn't plain, but within a stretch.
  void issue_within(ResidentWarp& warp, Cycle now);
  /// Works out what the warp's next step waits for.
  void find_wait(ResidentWarp& warp, Cycle now);
  void add_rare_waits(ResidentWarp& warp, Cycle now);
  /// Finds the wait, and tells the sub-core.
  void await_step(ResidentWarp& warp, Cycle now);
  /// Issues the next access of the warp's trail.
  void access_memory(ResidentWarp& warp, Cycle now);
  LoadStoreUnit::Outcome go_beyond_banks(ResidentWarp& warp, Trail::Entry footprint, Cycle now);

  // steering.cpp

  /// Performs what is left of the stretch that ends at the warp's step, and moves the warp on.
  void end_stretch(ResidentWarp& warp, Cycle now);
  void steer(ResidentWarp& warp, Cycle now);
  /// Sends the warp to where its paths now are, and finds its wait.
  void follow_paths(ResidentWarp& warp, Cycle now);

  // starting.cpp

  void start_group(const Residency& residency, Cycle now);
  /// For a launch's first work-group on this core.
  void join(TimedLaunch& launch, Cycle now);

  // delays.cpp

  /// These return when the warp may go on.
  Cycle pass_fence(const ResidentWarp& warp, const exec::Op& op, Cycle now);
  Cycle pass_delay(const ResidentWarp& warp, const exec::Op& op, Cycle now);

  // waking.cpp

  /// It has ended, come to a barrier or been blocked.
  void warp_stopped(ResidentWarp& warp, Blame blame, Cycle now);
  /// Call after anything that may wake a group's warps or send its messages. That counts as done at `time`.
  void follow_up(ResidentGroup& group, Cycle time, Cycle now);
  void send_letters(ResidentGroup& group, Cycle time);
  void open_letters(Cycle now);

  // asynchrony.cpp

  AsyncState& async();
  /// For a step whose action that is, once it has been performed.
  void issue_async(ResidentWarp& warp, const exec::Op& op, Cycle now);
  /// For a control operation that has let the warp through.
  Cycle async_wait_ends(const ResidentWarp& warp, const exec::Op& op, Cycle now);
  void queue_product(ResidentWarp& warp, exec::MatrixForm form, Cycle now);
  void start_bulk_copy(ResidentWarp& warp, exec::AsyncCopy copy, Cycle now);
  /// Of a cp.async. With kNever, it will be answered.
  void copy_issued(ResidentWarp& warp, Cycle done);
  /// The warp is null for the bulk engine's requests.
  void copy_answered(ResidentWarp* warp, Cycle done, Cycle now);
  void run_async(Cycle now);
  /// For a product that the warp is about to issue.
  void note_product(const ResidentWarp& warp, Cycle now);
  /// Lets the warp go on if it waited for that copy, and its group leave.
  void copy_finished(ResidentWarp& warp, Cycle now);
  void complete(ResidentGroup& group, exec::AsyncCopy& copy, Cycle done, Cycle now);

  const config::Config& config_;
  unsigned number_;
  Cycle window_end_ = 0;
  Cycle next_arrival_ = 0;  ///< During a run.
  bool memory_has_room_ = true;
  CoreHooks hooks_;
  std::vector<Subcore> subcores_;
  unsigned next_subcore_ = 0;
  unsigned memory_reviews_ = 0;  ///< How often L1 has come to have room again.
  unsigned wakes_ = 0;           ///< By replies and barriers in this window, as a guess for the next.
  Cycle parameters_ready_ = 0;
  Cycle last_fence_ = 0;  ///< When the latest across the device starts.
  Port group_starts_, warp_starts_, barrier_, turns_, fences_;
  SwapLoops swap_loops_;
  std::deque<Residency> arrivals_;
  std::deque<Letter> letters_;  ///< By time.
  std::unique_ptr<AsyncState> async_;
  Residents residents_;
  InstructionCache instructions_;
  LoadStoreUnit memory_;
  Performer performer_;
};

}  // namespace warpsim::timing
