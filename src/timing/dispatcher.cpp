#include "timing/dispatcher.hpp"

namespace warpsim::timing {

Dispatcher::Dispatcher(const config::Config& config)
    : config_(config),
      placement_(make_placement(config.dispatch.placement)),
      interval_(Ticks::of(config.dispatch.group_interval)),
      free_(config.core.count, core_resources(config)),
      has_room_(config.core.count, 1),
      cores_with_room_(config.core.count) {}

void Dispatcher::drop(const Launch& launch) { std::erase(queue_, &launch); }

Cycle Dispatcher::next_placement() const {
  if (queue_.empty() || (cores_with_room_ == 0 && queue_.front()->group == wanted_)) return kNever;
  return std::max({now_, port_.free_at(), queue_.front()->begin});
}

Cycle Dispatcher::next_event() const { return std::min(vacancies_.next(), next_placement()); }

void Dispatcher::run(Cycle end) {
  vacancies_.open_until(end);
  for (Cycle now = next_event(); now < end; now = next_event()) {
    now_ = now;
    if (vacancies_.next() == now) {
      const Vacancy& vacancy = vacancies_.front();
      free_[vacancy.core] += vacancy.freed;
      review_room(vacancy.core);
      vacancies_.pop();
    } else if (queue_.front()->group != wanted_) {
      wanted_ = queue_.front()->group;
      for (unsigned core = 0; core < free_.size(); ++core) review_room(core);
    } else {
      place(*queue_.front(), now);
    }
  }
  now_ = end;
}

void Dispatcher::place(Launch& launch, Cycle now) {
  const unsigned core = placement_->choose(has_room_, launch.groups_started);
  free_[core] -= launch.group;
  review_room(core);
  port_.reserve(now, interval_);
  placed.push_back(
      {.time = now, .start = now, .launch = &launch, .group = launch.groups_started++, .core = core});
  if (!launch.has_groups_to_start()) queue_.pop_front();
}

void Dispatcher::review_room(unsigned core) {
  const bool has_room = free_[core].covers(wanted_);
  cores_with_room_ += has_room - std::exchange(has_room_[core], has_room);
}

}  // namespace warpsim::timing
