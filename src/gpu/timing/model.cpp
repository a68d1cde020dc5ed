#include "timing/model.hpp"

#include "exec/float_environment.hpp"
#include "exec/watchdog.hpp"

namespace warpsim::timing {
namespace {

/// Fewer instructions than this are issued sooner than other threads could join in.
constexpr std::uint64_t kInstructionsWorthSharing = 600;
/// An idle GPU starts again at a multiple of this, and at least so long after the last event. That is past
/// the last acknowledgement, and a multiple of every period by which a part keeps account of time.
constexpr Cycle kRestartPeriod = 1 << 14;

/// Mechanisms that hold everything back for so long, with memory idle, are taken never to let go.
constexpr Cycle kPatienceWithThrottling = 100'000;

LaunchInfo describe(const TimedLaunch& launch) {
  return {launch.number, launch.grid.program().name, launch.group_count, launch.begin};
}

}  // namespace

Model::Model(const config::Config& config, const exec::Handlers& handlers, Crew& crew, Cycle longest_window)
    : config_(config),
      crew_(needs_one_thread(config) ? one_thread_ : crew),
      observers_(make_observers(config)),
      memory_(config, observers_, crew_, &arena_),
      cores_(config.core.count,
             [this, &handlers](unsigned number) {
               return std::make_unique<Core>(config_, handlers, number, observers_, &arena_);
             }),
      dispatcher_(config),
      longest_window_(std::min<Cycle>({memory_.least_latency(), config.dispatch.turnaround, longest_window})),
      slot_free_at_(config.dispatch.max_launches) {}

void Model::settle() {
  while (next_event() < kNever) run_window();
  last_progress_ = now_ = round_up(now_, kRestartPeriod) + kRestartPeriod;
  memory_.restart(now_);
}

void Model::submit(TimedLaunch& launch, Cycle ready) {
  launch.end = launch.begin = std::max(ready, now_);
  launch.number = launches_++;
  waiting_.insert(std::ranges::upper_bound(waiting_, launch.begin, {}, &TimedLaunch::begin), &launch);
}

void Model::abandon(TimedLaunch& launch) {
  launch.abandoned = true;
  dispatcher_.drop(launch);
  for (unsigned core = 0; core < cores_.all().size(); ++core) {
    std::vector<const exec::WorkGroup*> groups;
    if (cores_.all()[core]) cores_.all()[core]->residents().list_groups(launch, groups);
    for (const exec::WorkGroup* group : groups)
      letters_.push_back({now_, core, launch.number, group->number(), &exec::WorkGroup::wake_all});
  }
}

std::vector<const exec::WorkGroup*> Model::groups_of(const TimedLaunch& launch) const {
  std::vector<const exec::WorkGroup*> groups;
  for (const auto& core : cores_.all()) {
    if (core) core->residents().list_groups(launch, groups);
  }
  return groups;
}

bool Model::hangs_on(const TimedLaunch& launch) const {
  if (dispatcher_.next_event() < kNever ||
      (!waiting_.empty() && running_.size() < config_.dispatch.max_launches))
    return false;
  if (!letters_.empty() ||
      std::ranges::any_of(cores_.all(), [](const auto& core) { return core && core->has_letters(); }))
    return false;
  return std::ranges::all_of(running_, [&](const TimedLaunch* running) {
    const TimedLaunch& other = *running;
    const auto groups = groups_of(other);
    return !other.abandoned && groups.size() == other.groups_started - other.groups_ended &&
           (&other == &launch ||
            std::ranges::all_of(groups, [](const auto* group) { return exec::is_stuck(*group); }));
  });
}

Cycle Model::next_event() const {
  const Cycle next = next_activity();
  return next >= kNever && !running_.empty() ? now_ : next;
}

Cycle Model::next_activity() const {
  if (!letters_.empty()) return now_;
  Cycle next = std::min({dispatcher_.next_event(), cores_.next_event(), memory_.next_event()});
  if (!waiting_.empty() && running_.size() < config_.dispatch.max_launches) {
    next = std::min(next, waiting_.front()->begin);
  }
  for (const TimedLaunch* launch : running_) next = std::min(next, end_of(*launch));
  return std::max(next, now_);
}

std::vector<TimedLaunch*> Model::run_window() {
  Cycle start = next_activity();
  if (start >= kNever) {
    end_blocked_launches();
    start = now_;
  }
  window_ = window_for_launches();
  now_ = start + window_;
  post_letters();
  admit_launches();
  dispatcher_.run(now_);
  for (const Residency& residency : dispatcher_.placed)
    cores_.wake(residency.core, residency.time).post_group(residency);
  core_work_ += dispatcher_.placed.size() * 16;
  dispatcher_.placed.clear();
  run_cores();
  run_memory(start);
  check_progress();

  std::vector<TimedLaunch*> ended;
  std::erase_if(running_, [&](TimedLaunch* launch) {
    if (launch->keeping.profile) sample(*launch, start);
    if (end_of(*launch) > now_) return false;
    finish(*ended.emplace_back(launch));
    return true;
  });
  return ended;
}

Cycle Model::window_for_launches() const {
  const auto has_clusters = [](const TimedLaunch* launch) { return launch->grid.cluster_size() > 1; };
  if (std::ranges::none_of(running_, has_clusters) && std::ranges::none_of(waiting_, has_clusters))
    return longest_window_;
  return std::min<Cycle>({longest_window_, config_.local.remote_latency, config_.control.cluster_latency});
}

void Model::post_letters() {
  for (Letter& letter : letters_) cores_.wake(letter.core, letter.time).post_letter(std::move(letter));
  letters_.clear();
}

void Model::end_blocked_launches() {
  for (TimedLaunch* launch : running_) {
    const auto groups = groups_of(*launch);
    if (groups.empty() || launch->abandoned) continue;
    const auto& used = *std::ranges::find_if(launch->record.cores, [](const auto& core) { return !!core; });
    exec::note_blocked(groups, used->findings);
    abandon(*launch);
  }
  if (letters_.empty()) throw std::logic_error("the timing model has launches but nothing left to do");
}

void Model::check_progress() {
  if (now_ - last_progress_ < kPatienceWithThrottling) return;
  last_progress_ = now_;
  if (memory_.next_event() < kNever) return;
  const std::string long_time = " for " + std::to_string(kPatienceWithThrottling) + " cycles";
  if (std::ranges::any_of(cores_.all(), [](const auto& core) { return core && core->is_throttled(); }))
    throw MechanismError("the warp scheduler " + config_.core.scheduler + " has let no warp issue" +
                         long_time);
  if (dispatcher_.is_throttled() && cores_.next_event() == kNever)
    throw MechanismError("the placement " + config_.dispatch.placement + " has let no work-group start" +
                         long_time);
}

void Model::finish(TimedLaunch& launch) {
  launch.end = end_of(launch);
  slot_free_at_[launch.slot] = launch.end + config_.dispatch.turnaround;
  Tally& tally = launch.record.tally;
  for (const auto& core : launch.record.cores) {
    if (core) tally += *core->tally;
  }
  memory_.add_tallies(launch.slot, tally);
  memory_.note_evictions(tally[Counted::l2_evictions]);
  for (const auto& observer : observers_)
    tally.counting(*observer).launch_ended(describe(launch), launch.end);
}

void Model::admit_launches() {
  for (;
       !waiting_.empty() && waiting_.front()->begin < now_ && running_.size() < config_.dispatch.max_launches;
       waiting_.pop_front()) {
    TimedLaunch& launch = *waiting_.front();
    auto slot = std::ranges::find_if(slot_free_at_, [&](Cycle free) { return free <= launch.begin; });
    if (slot == slot_free_at_.end()) slot = std::ranges::min_element(slot_free_at_);
    launch.slot = slot - slot_free_at_.begin();
    launch.end = launch.begin = std::max({launch.begin, std::exchange(*slot, kNever), now_ - window_});
    // OpenCL's events count this wait. CUDA's times of kernels begin after it.
    const Cycle walk = memory_.walk_page_tables();
    launch.first_start = launch.begin + (launch.grid.program().is_cuda ? 0 : walk);
    memory_.clear_tallies(launch.slot);
    running_.push_back(&launch);
    last_progress_ = now_;
    for (const auto& observer : observers_)
      launch.record.tally.counting(*observer).launch_began(describe(launch));
    if (launch.has_groups_to_start()) dispatcher_.add(launch);
  }
}

void Model::run_cores() {
  const bool shares = std::exchange(core_work_, 0) >= kInstructionsWorthSharing && crew_.size() > 1;
  crew_.run_if(shares, cores_.select(now_), [&](std::size_t task) {
    cores_.run(task, !shares, [&](Core& core, unsigned) { core.run(now_); });
  });
  cores_.collect([&](Core& core, unsigned number) {
    if (core.issued != 0) last_progress_ = now_;
    core_work_ += core.issued + core.requests().size();
    if (!core.requests().empty()) {
      if (core.requests().front().time + window_ < now_)
        throw std::logic_error("a core sent a request into the past");
      memory_.collect(number, core.requests());
    }
    if (!core.log().empty()) logs_.push_back(&core.log());
    std::ranges::move(core.residents().departures, std::back_inserter(departures_));
    core.residents().departures.clear();
    std::ranges::move(core.letters_sent, std::back_inserter(letters_));
    core.letters_sent.clear();
  });
  end_groups();
  post_letters();
}

void Model::run_memory(Cycle start) {
  const auto commit_writes = [&] {
    const exec::FloatEnvironment environment;
    exec::WriteLog::commit(logs_);
    logs_.clear();
  };
  memory_.run(start, now_, commit_writes, [&](std::span<const Packet> replies) {
    for (const Packet& reply : replies)
      cores_.wake(reply.core, cores_.all()[reply.core]->post_reply(reply, now_));
  });
}

void Model::end_groups() {
  for (const Residency& residency : departures_) {
    TimedLaunch& launch = *residency.launch;
    ++launch.groups_ended;
    if (launch.keeping.residencies) launch.record.residencies.push_back(residency);
    if (launch.keeping.profile)
      launch.record.activity.note_residency(residency.start - launch.begin, residency.time - launch.begin,
                                            launch.group.warps);
    if (residency.trapped && !launch.abandoned) abandon(launch);
  }
  dispatcher_.retire(departures_);
  for (const Residency& left : departures_) left.launch->end = std::max(left.launch->end, left.time);
  departures_.clear();
}

Cycle Model::end_of(const TimedLaunch& launch) const {
  if (launch.has_groups_to_start() || launch.groups_ended < launch.groups_started) return kNever;
  const std::uint64_t requests =
      launch.record.sum_over_cores([](const CoreCounters& core) { return (*core.tally)[Counted::requests]; });
  const Cycle served = memory_.last_served(launch.slot, requests);
  // The way back of the last answer is hidden in OpenCL's overhead, but CUDA's times show it.
  const bool adds_way_back = launch.grid.program().is_cuda && requests != 0 && served != kNever;
  return std::max(launch.end, served + (adds_way_back ? config_.l2.latency : 0));
}

void Model::sample(TimedLaunch& launch, Cycle start) {
  const MemorySystem::Traffic traffic = memory_.traffic(launch.slot);
  const stats::Activity total{.warp_instructions = launch.record.warp_instructions(),
                              .l2_sectors = traffic.l2_sectors,
                              .dram_bytes = traffic.dram_bytes};
  launch.record.activity.note_totals(start - std::min(start, launch.begin), total);
}

}  // namespace warpsim::timing
