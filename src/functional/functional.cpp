#include "functional/functional.hpp"

#include <list>

#include "exec/control.hpp"
#include "exec/float_environment.hpp"

namespace warpsim::functional {
namespace {

using exec::Flow;
using exec::u32;
using exec::u64;

/// A warp gives way after this many branches, so that a long loop delays neither the progress line nor the
/// others.
constexpr unsigned kBranchesPerTurn = 1 << 16;
/// Instructions between calls of `progress`.
constexpr u64 kProgressInterval = 1 << 20;
/// A launch runs this many instructions on one thread before it is worth waking others.
constexpr u64 kWorthSharing = 20'000;

/// What the threads of one launch share.
struct Job {
  const exec::Grid& grid;
  const Options& options;
  std::thread::id caller = std::this_thread::get_id();
  std::atomic<u64> next_group{0};
  std::atomic<bool> stopped{false};
  bool abandoned = false;
};

class Runner {
 public:
  Runner(Job& job, const exec::Handlers& handlers, bool concurrent) : job_(job), context_(handlers) {
    context_.concurrent = concurrent;
  }

  const exec::Findings& findings() const { return findings_; }

  /// Runs groups until none is left, or until it has run this many instructions.
  void run(u64 instructions) {
    const exec::FloatEnvironment environment;
    while (!job_.stopped && findings_.warp_instructions < instructions && start_group()) {
      // Groups that only spin may be waiting for one that hasn't started.
      while (!running_.empty() && !job_.stopped) {
        bool stuck = true;
        for (auto group = running_.begin(); group != running_.end();) {
          stuck &= !give_turn(*group);
          const auto done = group++;
          if (done->finished()) spare_.splice(spare_.begin(), running_, done);
        }
        report_progress();
        if (stuck && running_.size() < job_.options.resident_groups) start_group();
      }
    }
  }

 private:
  bool start_group() {
    const u64 number = job_.next_group.fetch_add(1, std::memory_order_relaxed);
    if (number >= job_.grid.group_count()) return false;
    if (spare_.empty()) spare_.emplace_back();
    running_.splice(running_.end(), spare_, spare_.begin());
    running_.back().start(job_.grid, number);
    return true;
  }

  /// Runs each warp until it has to wait. False if they all did nothing but poll memory.
  bool give_turn(exec::WorkGroup& group) {
    bool progressed = false;
    for (exec::Warp& warp : group.warps()) {
      if (warp.paths.active() == 0) continue;
      const Flow flow = run_warp(warp);
      progressed |= flow != Flow::spinning;
      if (flow == Flow::stopped) group.warp_stopped(warp);
      if (flow == Flow::trapped) job_.stopped = true;
    }
    return progressed;
  }

  Flow run_warp(exec::Warp& warp) {
    context_.enter(warp, job_.grid, findings_);
    const exec::Op* const ops = job_.grid.program().ops.data();
    exec::Paths& paths = warp.paths;
    for (unsigned branches = 0; branches < kBranchesPerTurn;) {
      const exec::Mask active = paths.active();
      const exec::Op* const first = ops + paths.pc();
      const exec::Op* op = first;
      u32 pc = paths.pc();
      context_.clock = findings_.warp_instructions;
      for (const u32 rejoin = paths.rejoin_pc(); pc != rejoin && !exec::is_control(op->opcode); ++pc, ++op) {
        context_.execute(*op, active);
      }
      const bool rejoins = pc == paths.rejoin_pc();
      findings_.count(op->issued_before - first->issued_before + (rejoins ? 0 : 1), active);
      paths.go_to(pc);
      if (rejoins) continue;
      ++branches;
      if (const Flow flow = exec::steer(context_, *op); flow != Flow::running) return flow;
    }
    return Flow::running;
  }

  void report_progress() {
    if (findings_.warp_instructions < next_report_) return;
    next_report_ = findings_.warp_instructions + kProgressInterval;
    if (!job_.options.progress || std::this_thread::get_id() != job_.caller) return;
    const double started =
        static_cast<double>(job_.next_group) / static_cast<double>(job_.grid.group_count());
    if (!job_.options.progress(std::min(started, 1.0))) job_.stopped = job_.abandoned = true;
  }

  Job& job_;
  exec::Context context_;
  exec::Findings findings_;
  std::list<exec::WorkGroup> running_, spare_;
  u64 next_report_ = kProgressInterval;
};

}  // namespace

Outcome run(const exec::Grid& grid, const exec::Handlers& handlers, Crew& crew, const Options& options) {
  constexpr u64 kUnlimited = ~u64{0};
  Job job{grid, options};
  Runner alone(job, handlers, false);
  alone.run(crew.size() > 1 ? kWorthSharing : kUnlimited);
  Outcome outcome{alone.findings()};
  if (job.next_group < grid.group_count()) {
    std::mutex merging;
    crew.run(crew.size(), [&](std::size_t) {
      Runner runner(job, handlers, true);
      runner.run(kUnlimited);
      const std::lock_guard lock(merging);
      outcome.findings.merge(runner.findings());
    });
  }
  outcome.abandoned = job.abandoned;
  return outcome;
}

}  // namespace warpsim::functional
