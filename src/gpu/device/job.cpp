#include "device/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "device/arguments.hpp"
#include "device/explanations.hpp"
#include "device/kernel_code.hpp"
#include "device/local_size.hpp"
#include "exec/cluster.hpp"
#include "exec/generic_address.hpp"

namespace warpsim::device {
namespace {

exec::GridShape shape_of(const Launch& launch, const config::Config& config) {
  exec::GridShape shape{launch.dimensions, launch.global_offset};
  shape.local_size = launch.local_size
                         ? *launch.local_size
                         : choose_local_size(config, *launch.kernel, launch.global_size,
                                             local_memory_bytes(*launch.kernel, launch.arguments));
  for (unsigned d = 0; d < 3; ++d) shape.groups[d] = launch.global_size[d] / shape.local_size[d];
  shape.cluster = launch.cluster_size.value_or(launch.kernel->required_cluster_size.value_or(Dim3{1, 1, 1}));
  shape.has_explicit_cluster = launch.cluster_size || launch.kernel->required_cluster_size;
  shape.is_cooperative = launch.cooperative;
  for (unsigned d = 0; d < 3; ++d) {
    if (shape.cluster[d] == 0 || shape.groups[d] % shape.cluster[d] != 0 ||
        volume(shape.cluster) > exec::kLargestCluster)
      throw std::runtime_error(
          fmt::format("the clusters of kernel {} don't fit its grid", launch.kernel->name));
  }
  return shape;
}

Nanoseconds usual_overhead(const Launch& launch, const config::Config& config) {
  const auto images = std::ranges::count_if(launch.arguments, [](const Argument& argument) {
    return std::holds_alternative<ImageArgument>(argument);
  });
  return Nanoseconds(std::llround(config.dispatch.launch_overhead +
                                  static_cast<double>(images) * config.dispatch.image_overhead));
}

}  // namespace

Job::Job(LaunchId id, Launch launch, Nanoseconds start, const config::Settings& settings, Reported& reported,
         bool saves)
    : id_(id),
      launch_(std::move(launch)),
      start_(start),
      overhead_(launch_.overhead.value_or(usual_overhead(launch_, settings.gpu))),
      reach_(launch_, saves),
      grid_(launch_.kernel->code->program, shape_of(launch_, settings.gpu),
            bind_arguments(launch_, reach_, settings.gpu), settings.gpu.core.count),
      occupancy_(timing::occupancy(settings.gpu,
                                   timing::group_resources(settings.gpu, volume(grid_.shape().local_size),
                                                           launch_.kernel->registers, grid_.shared_bytes()))),
      max_warps_(settings.gpu.core.max_warps),
      limits_{settings.max_instructions.value_or(exec::kUnlimited.warp_instructions),
              settings.max_cycles.value_or(exec::kUnlimited.cycles)},
      native_(native::choice_for(settings, launch_.kernel->code->compiled)),
      checker_(settings.check ? std::make_unique<check::Checker>(grid_) : nullptr),
      reported_(reported) {
  if (occupancy_.groups == 0) {
    throw std::runtime_error(fmt::format("a work-group of kernel {} doesn't fit a core, for lack of {}",
                                         launch_.kernel->name, occupancy_.limit));
  }
  if (grid_.cluster_size() > 1 &&
      resident_clusters(*launch_.kernel, volume(grid_.shape().local_size), grid_.shared_bytes(),
                        grid_.cluster_size(), settings.gpu) == 0)
    throw std::runtime_error(fmt::format("a cluster of kernel {} doesn't fit the GPU", launch_.kernel->name));
  grid_.set_observer(checker_.get());
}

Job::~Job() = default;

std::unique_ptr<exec::Grid> Job::another_grid(const config::Config& config) {
  return std::make_unique<exec::Grid>(grid_.program(), grid_.shape(), bind_arguments(launch_, reach_, config),
                                      config.core.count);
}

void Job::explain(const exec::Findings& findings, Completion& completion) const {
  const Explainer explainer(launch_, grid_);
  std::set<std::string> subjects;
  const auto warn = [&](const Warning& warning) {
    subjects.insert(warning.subject);
    if (reported_.insert(warning.subject).second)
      completion.warnings.push_back(warning.subject + ": " + warning.detail);
  };
  for (const auto& [pc, accesses] : findings.bad_accesses) {
    warn(explainer.explain(pc, accesses));
    completion.stats.out_of_bounds += accesses.count;
    if (exec::space_of(accesses.address) == exec::Space::global)
      completion.bad_addresses.push_back(accesses.address);
  }
  if (checker_) {
    for (const check::Defect& defect : checker_->defects()) warn(explainer.explain(defect));
    completion.stats.check_findings = subjects.size();
  }
  if (findings.halt) completion.fault = explainer.explain_halt(findings, limits_);
  if (findings.trap) completion.fault = explainer.explain(*findings.trap);
  for (const auto& [who, line] : findings.failed_assertions) completion.warnings.push_back(line);
  completion.failed_assertion = !findings.failed_assertions.empty();
}

Completion Job::complete(Nanoseconds end, const exec::Findings& findings, bool abandoned) const {
  Completion completion{.id = id_, .start = start_, .end = end};
  stats::LaunchStats& stats = completion.stats;
  for (const auto& printed : findings.printed) completion.output += printed.second;
  if (abandoned)
    completion.fault = fmt::format("kernel {} was abandoned before its end", launch_.kernel->name);
  explain(findings, completion);

  const Dim3& local_size = grid_.shape().local_size;
  stats.kernel = launch_.kernel->name;
  launch_.kernel->code->source->describe(grid_.program(), stats);
  stats.global_size.assign(launch_.global_size.begin(), launch_.global_size.begin() + launch_.dimensions);
  stats.local_size.assign(local_size.begin(), local_size.begin() + launch_.dimensions);
  stats.local_size_chosen = !launch_.local_size;
  stats.warp_instructions = findings.warp_instructions;
  stats.thread_instructions = findings.thread_instructions;
  stats.registers = launch_.kernel->registers;
  stats.local_bytes = grid_.shared_bytes();
  stats.groups_per_core = occupancy_.groups;
  stats.occupancy = static_cast<double>(occupancy_.groups * grid_.warps_per_group()) / max_warps_;
  stats.occupancy_limit = occupancy_.limit;
  stats.fault = completion.fault;
  return completion;
}

}  // namespace warpsim::device
