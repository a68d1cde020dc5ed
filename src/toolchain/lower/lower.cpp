// The list of passes.
#include "lower/lower.hpp"

#include "exec/float_environment.hpp"
#include "lower/passes/passes.hpp"
#include "lower/translate/translate.hpp"

namespace warpsim::lower {
namespace {

struct Pass {
  void (*run)(Function&);
  bool is_optimization;
  bool is_for_cuda = false;
};

constexpr bool kAlways = false, kOptional = true, kOnlyForCuda = true;

constexpr std::array kPasses{
    Pass{tidy_blocks, kAlways},
    Pass{enter_ssa, kAlways},
    Pass{simplify, kOptional},
    Pass{remove_dead_code, kAlways},
    Pass{simplify, kOptional},
    Pass{contract, kOptional},
    Pass{remove_dead_code, kOptional},
    Pass{sleep_on_mbarriers, kOptional},
    Pass{join_conditions, kOptional},
    Pass{rotate_loops, kOptional},
    Pass{unroll_loops, kOptional},
    Pass{share_addresses, kOptional},
    Pass{remove_dead_code, kOptional},
    // While addresses are plain sums and products:
    Pass{merge_shared_accesses, kOptional, kOnlyForCuda},
    Pass{keep_arrays_in_registers, kOptional},
    Pass{fuse, kOptional},
    Pass{remove_dead_code, kOptional},
    Pass{reuse_loads, kOptional},
    Pass{hoist_invariants, kOptional},
    Pass{merge_shared_accesses, kOptional},
    Pass{read_fixed_constants, kOptional},
    Pass{combine_atomics, kOptional},
    Pass{charge_turns, kOptional, kOnlyForCuda},
    Pass{charge_slow_paths, kOptional},
    Pass{share_reciprocals, kOptional},
    Pass{order_carried_values, kOptional},
    Pass{leave_ssa, kAlways},
    Pass{tidy_blocks, kAlways},
    Pass{predicate_branches, kOptional},
    Pass{predicate_selections, kOptional},
    Pass{lay_out_blocks, kAlways},
    Pass{mark_uniform, kOptional},
    Pass{load_parameters, kOptional},
    Pass{choose_register_budget, kOptional},
    Pass{spill, kOptional},
    Pass{lift_loads, kOptional},
    Pass{lift_tests, kOptional},
    Pass{delay_stores, kOptional},
    Pass{schedule, kOptional},
    Pass{gather_stores, kOptional},
    Pass{charge_constants, kAlways},
    Pass{emit, kAlways},
};

}  // namespace

exec::Program lower_kernel(const ptx::Module& module, const ptx::FunctionInfo& kernel,
                           const Variables& variables, const Options& options) {
  const exec::FloatEnvironment environment;
  Function function = translate(module, kernel, variables, options);
  function.register_limit =
      std::min(options.max_registers, kernel.max_registers.value_or(options.max_registers));
  if (options.free_registers) function.free_registers = options.free_registers(function.program.shared_bytes);
  if (const auto threads = kernel.required_threads ? kernel.required_threads : kernel.max_threads) {
    const auto [x, y, z] = *threads;
    function.group_warps = divide_up<u64>(std::min<u64>(u64{x} * y, UINT16_MAX) * z, exec::kWarpSize);
  }
  function.may_squeeze = options.is_cuda && kernel.max_threads && function.group_warps != 0 &&
                         !kernel.min_groups_per_core && function.traded_registers == 0;
  const u32 at_entry = function.register_limit;
  function.register_limit = std::max(at_entry, function.traded_registers);
  for (const Pass& pass : kPasses) {
    if ((options.optimize || !pass.is_optimization) && (options.is_cuda || !pass.is_for_cuda))
      pass.run(function);
  }
  if (function.traded_registers != 0) function.program.registers = at_entry;
  return std::move(function.program);
}

}  // namespace warpsim::lower
