#include "device/program.hpp"

#include <algorithm>

#include "device/make_kernel.hpp"
#include "lower/lower.hpp"
#include "timing/occupancy.hpp"

namespace warpsim::device {
namespace {

Parameter::Kind kind_of(const ptx::Symbol& symbol) {
  using enum Parameter::Kind;
  if (symbol.type == ptx::Type::texref) return read_image;
  if (symbol.type == ptx::Type::surfref) return write_image;
  if (symbol.type == ptx::Type::samplerref) return sampler;
  if (!symbol.pointee) return value;
  return symbol.pointee == ptx::Space::shared     ? local
         : symbol.pointee == ptx::Space::constant ? constant
                                                  : global;
}

bool sees_timing(const exec::Op& op) {
  if (op.opcode == exec::Opcode::special) return op.qualifiers.as<exec::Special>() == exec::Special::core;
  if (op.opcode != exec::Opcode::atomic) return op.opcode == exec::Opcode::clock;
  return op.result_count != 0 || !is_associative(op.qualifiers.as<exec::AtomicKind>());
}

Dim3 to_dim3(const std::array<std::uint32_t, 3>& size) { return {size[0], size[1], size[2]}; }

/// What each work-item can have if a core holds so many groups of this size.
unsigned register_share(std::uint64_t groups, std::uint64_t items, const config::Config& config) {
  const std::uint64_t warps = groups * divide_up<std::uint64_t>(items, exec::kWarpSize);
  const std::uint64_t in_subcore = divide_up<std::uint64_t>(warps, config.core.subcores);
  const unsigned share = config.core.registers / config.core.subcores / (in_subcore * exec::kWarpSize);
  const unsigned unit = config.core.register_unit;
  return std::min(config.core.max_thread_registers, std::max(share / unit, 1U) * unit);
}

/// A kernel that must run groups of some size has to do with the registers that this leaves each work-item.
lower::Options lowering_options(const ptx::FunctionInfo& function, bool is_cuda,
                                const config::Config& config) {
  const auto threads = function.required_threads ? function.required_threads : function.max_threads;
  const std::uint64_t items =
      std::clamp<std::uint64_t>(threads ? volume(to_dim3(*threads)) : 1, 1, config.core.max_group_size);
  const std::uint64_t groups = is_cuda && threads ? function.min_groups_per_core.value_or(1) : 1;
  const bool can_hold = groups * round_up<std::uint64_t>(items, exec::kWarpSize) <=
                        std::uint64_t{config.core.max_warps} * exec::kWarpSize;
  lower::Options options{config.lower.optimize,
                         register_share(can_hold ? groups : 1, items, config),
                         {},
                         is_cuda,
                         config.device.compute_capability};
  if (!threads) return options;
  options.free_registers = [items, &config](std::uint64_t local_bytes) {
    const timing::Resources group = timing::group_resources(config, items, 0, local_bytes);
    return register_share(std::max(timing::occupancy(config, group).groups, 1U), items, config);
  };
  return options;
}

std::uint64_t largest_group(const ptx::FunctionInfo& function, unsigned registers,
                            const config::Config& config) {
  const timing::Resources warp = timing::group_resources(config, exec::kWarpSize, registers, 0);
  const std::uint64_t warps =
      std::min<std::uint64_t>(config.core.max_warps, config.core.registers / warp.registers);
  const std::uint64_t items = std::min<std::uint64_t>(warps * exec::kWarpSize, config.core.max_group_size);
  return function.max_threads ? std::min(items, volume(to_dim3(*function.max_threads))) : items;
}

}  // namespace

bool is_ptx(std::string_view text) {
  try {
    return !ptx::parse(text).version.empty();
  } catch (const ptx::Error&) {
    return false;
  }
}

Kernel make_kernel(const ptx::Module& module, const ptx::FunctionInfo& function,
                   const lower::Variables& variables, const config::Config& config,
                   const std::shared_ptr<KernelCode>& code) {
  code->program =
      lower::lower_kernel(module, function, variables, lowering_options(function, code->is_cuda, config));
  Kernel kernel{.name = function.name,
                .entry = function.name,
                .max_group_size = largest_group(function, code->program.registers, config),
                .local_bytes = code->program.shared_bytes,
                .private_bytes = code->program.stack_bytes - (code->is_cuda ? code->program.stack_growth : 0),
                .registers = code->program.registers,
                .code = code};
  for (const exec::Op& op : code->program.ops) {
    kernel.may_wait |= op.qualifiers.may_spin;
    kernel.sees_timing |= sees_timing(op);
    kernel.prints |= op.opcode == exec::Opcode::print;
  }
  kernel.uses_heap = code->program.uses_heap;
  kernel.needs_cluster = function.needs_cluster;
  if (function.cluster_size) kernel.required_cluster_size = to_dim3(*function.cluster_size);
  if (function.max_cluster_groups) kernel.max_cluster_groups = *function.max_cluster_groups;
  if (function.max_threads) kernel.declared_group_size = volume(to_dim3(*function.max_threads));
  if (function.required_threads) kernel.required_group_size = to_dim3(*function.required_threads);
  for (const ptx::SymbolId id : function.parameters) {
    const ptx::Symbol& symbol = module.symbols[id];
    kernel.parameters.push_back({kind_of(symbol), symbol.name, symbol.size, symbol.alignment});
    code->local_alignments.push_back(symbol.pointee_alignment);
  }
  return kernel;
}

unsigned groups_per_core(const Kernel& kernel, std::uint64_t work_items, std::uint64_t local_bytes,
                         const config::Config& config) {
  return timing::occupancy(config, timing::group_resources(config, work_items, kernel.registers, local_bytes))
      .groups;
}

std::uint64_t resident_clusters(const Kernel& kernel, std::uint64_t work_items, std::uint64_t local_bytes,
                                unsigned size, const config::Config& config) {
  return timing::resident_clusters(
      config, timing::group_resources(config, work_items, kernel.registers, local_bytes), size);
}

std::uint64_t local_memory_per_core(const config::Config& config) {
  return timing::core_resources(config).local_bytes;
}

Address variables_address(const Kernel& kernel) {
  return kernel.code->variables ? kernel.code->variables->address() : 0;
}

std::string disassemble(const Kernel& kernel) { return exec::disassemble(kernel.code->program); }

}  // namespace warpsim::device
