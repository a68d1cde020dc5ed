#include "device/sampled/timekeeper.hpp"

#include "device/kernel_code.hpp"
#include "device/model_clock.hpp"
#include "functional/functional.hpp"
#include "sampling/scaling.hpp"

namespace warpsim::device {

Dossier Timekeeper::open(Job& job) {
  std::unique_ptr<exec::Grid> grid = job.another_grid(settings_.gpu);
  const std::string_view constants(reinterpret_cast<const char*>(grid->constants()),
                                   grid->program().constants.size() * sizeof(exec::Row));
  const Kernel& kernel = *job.kernel();
  const std::uint64_t clusters = resident_clusters(kernel, volume(grid->shape().local_size),
                                                   grid->shared_bytes(), grid->cluster_size(), settings_.gpu);
  sampling::Subject subject{*grid,
                            engine_.steps_of(kernel),
                            clusters * grid->cluster_size(),
                            std::hash<std::string_view>()(constants),
                            kernel.may_wait,
                            kernel.may_wait && functional::polls(grid->program()),
                            job.watchdog(),
                            evictions_,
                            grid->program().is_cuda ? 0 : timing::page_table_wait(settings_.gpu, evictions_)};
  return {std::move(grid), std::move(subject)};
}

void Timekeeper::note_transfer(const Transfer& transfer) {
  if (transfer.kind == Transfer::Kind::copy || transfer.kind == Transfer::Kind::fill)
    evictions_ += transfer.bytes * (transfer.reads.empty() ? 1 : 2) / settings_.gpu.l2.line_size;
}

void Timekeeper::warm(std::span<const sampling::LineUse> uses, std::span<const std::uint8_t> sides,
                      const sampling::Sketch& next) {
  engine_.is_exact &= uses.empty();
  // Where the sides were others, groups must still find as much on their own side as they did there.
  engine_.lend_model([&](timing::Model& model) {
    model.settle();
    sampling::warm(model.memory(), uses, settings_.gpu.l2.size,
                   std::ranges::equal(sides, sides_) ? 0 : next.share_at_hand());
  });
}

void Timekeeper::time(Dossier& dossier, sampling::Slice slice, const std::function<bool()>& goes_on) {
  engine_.lend_model([&](timing::Model& model) {
    if (const sampling::Sketch& sketch = dossier.sketch;
        estimator_.begins_a_stream(dossier.subject, sketch, slice)) {
      const std::uint64_t l2_bytes = settings_.gpu.l2.size;
      sampling::warm(model.memory(), sampling::strangers(l2_bytes, sketch.written / sketch.footprint),
                     l2_bytes);
      engine_.is_exact = false;
    }
    dossier.trials.slices.push_back(time_slice(
        {model, settings_.gpu, settings_.profile, goes_on, engine_.is_exact && dossier.trials.slices.empty()},
        dossier.subject, dossier.sketch, slice, estimator_.finishes(dossier.subject, dossier.sketch, slice)));
  });
}

void Timekeeper::time_straggler(Dossier& dossier, std::uint64_t group) {
  engine_.lend_model([&](timing::Model& model) {
    dossier.trials.straggler = time_alone({model, settings_.gpu, false, [] { return true; }}, dossier.subject,
                                          dossier.sketch, group);
  });
}

void Timekeeper::conclude(const Job& job, const Dossier& dossier, const sampling::Census& census,
                          Completion& completion) {
  stats::LaunchStats& stats = completion.stats;
  if (const auto& failure = engine_.failure()) fail_untimed(completion, *failure);
  engine_.is_exact &= is_whole(dossier.trials.slices, dossier.subject);
  estimator_.estimate(dossier.subject, dossier.sketch, census, dossier.trials, engine_.is_exact, stats);
  stats.mode = config::name_of(config::Mode::sampled);
  if (!stats.cycles) return;
  evictions_ = std::llround(stats::figure(stats.counters, "l2.evictions").value);

  double share = std::min(census.work.groups / static_cast<double>(dossier.subject.wave), 1.0);
  for (const auto& [unit, busy] : stats.utilisation) share = std::max(share, busy);
  completion.end = std::max(admit(job.start() + job.overhead(), share, stats), job.start() + Nanoseconds(1));
  stats.start_ns = completion.start.count();
  stats.time_ns = (completion.end - completion.start).count();
}

Nanoseconds Timekeeper::admit(Nanoseconds ready, double share, stats::LaunchStats& stats) {
  const ModelClock clock{settings_.gpu.core.clock_mhz / 1000};
  std::erase_if(tenants_, [&](const Tenant& tenant) { return tenant.end <= ready; });
  const Nanoseconds length = clock.time_of(*stats.cycles);
  if (tenants_.empty()) {
    last_admitted_ = ready;
    return tenants_.emplace_back(Tenant{ready + length, share}).end;
  }
  // The dispatcher serves launches in turn.
  Nanoseconds begin = std::max(ready, last_admitted_);
  double taken = share;
  std::size_t launches = 1;
  for (auto tenant = tenants_.rbegin(); tenant != tenants_.rend(); ++tenant) {
    taken += tenant->share;
    ++launches;
    if (taken <= 1 && launches <= settings_.gpu.dispatch.max_launches) continue;
    begin = std::max(begin, tenant->end);
    break;
  }
  last_admitted_ = begin;
  // At best it has the GPU as if alone, and at worst it comes after them all.
  stats.estimate->method = "overlapped";
  stats.estimate->high += clock.cycle_of(tenants_.back().end - ready);
  sampling::add_waiting(clock.cycle_of(begin - ready), stats);
  const Tenant tenant{begin + length, share};
  return tenants_.insert(std::ranges::upper_bound(tenants_, tenant.end, {}, &Tenant::end), tenant)->end;
}

}  // namespace warpsim::device
