#include "device/job.hpp"

#include <fmt/format.h>

#include "device/arguments.hpp"
#include "device/kernel_code.hpp"
#include "device/local_size.hpp"

namespace warpsim::device {
namespace {

exec::GridShape shape_of(const Launch& launch, const config::Config& config) {
  exec::GridShape shape{launch.dimensions, launch.global_offset};
  shape.local_size = launch.local_size
                         ? *launch.local_size
                         : choose_local_size(config, *launch.kernel, launch.global_size,
                                             local_memory_bytes(*launch.kernel, launch.arguments));
  for (unsigned d = 0; d < 3; ++d) shape.groups[d] = launch.global_size[d] / shape.local_size[d];
  return shape;
}

}  // namespace

Job::Job(LaunchId id, Launch launch, Nanoseconds start, const config::Config& config)
    : id_(id),
      launch_(std::move(launch)),
      start_(start),
      grid_(launch_.kernel->code->program, shape_of(launch_, config), bind_arguments(launch_),
            config.core.count),
      occupancy_(timing::occupancy(
          config, timing::group_resources(config, volume(grid_.shape().local_size), launch_.kernel->registers,
                                          grid_.shared_bytes()))),
      max_warps_(config.core.max_warps) {}

std::string Job::describe(exec::u32 pc, exec::WorkItem who) const {
  const exec::GridShape& shape = grid_.shape();
  std::vector<std::uint64_t> id;
  for (unsigned d = 0; d < shape.dimensions; ++d) {
    id.push_back(shape.offset[d] + who.group % shape.groups[d] * shape.local_size[d] +
                 who.item % shape.local_size[d]);
    who = {who.group / shape.groups[d], static_cast<exec::u32>(who.item / shape.local_size[d])};
  }
  const exec::Annotation& where = grid_.program().annotations[pc];
  const std::string line = where.source_line != 0 ? fmt::format("line {}", where.source_line)
                                                  : fmt::format("PTX line {}", where.ptx_line);
  return fmt::format("kernel {}, {}, work-item ({})", launch_.kernel->name, line, fmt::join(id, ", "));
}

Completion Job::complete(Nanoseconds end, const exec::Findings& findings, bool abandoned) const {
  Completion completion{.id = id_, .start = start_, .end = end};
  stats::LaunchStats& stats = completion.stats;
  for (const auto& printed : findings.printed) completion.output += printed.second;
  for (const auto& [pc, accesses] : findings.bad_accesses) {
    const bool reads = grid_.program().ops[pc].opcode == exec::Opcode::load;
    completion.warnings.push_back(
        fmt::format("{}: {}", describe(pc, accesses.who),
                    reads ? "a read out of bounds gave zero" : "a write out of bounds was dropped"));
    stats.out_of_bounds += accesses.count;
  }
  if (abandoned)
    completion.fault = fmt::format("kernel {} was abandoned before its end", launch_.kernel->name);
  if (findings.trap) completion.fault = describe(findings.trap->pc, findings.trap->who) + ": it trapped";

  const Dim3& local_size = grid_.shape().local_size;
  stats.kernel = launch_.kernel->name;
  stats.source = launch_.kernel->code->source;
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
