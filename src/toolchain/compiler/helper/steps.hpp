// The helper's steps from source to PTX, in their order. Each is in the file that its comment names.
#pragma once

#include <llvm-c/TargetMachine.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Module.h>

#include <filesystem>
#include <memory>

#include "compiler/helper/ir_editing.hpp"
#include "compiler/options.hpp"
#include "compiler/toolchain.hpp"

namespace warpsim::compiler::helper {

/// The attribute of an entry that was built with Options::far_indices.
inline constexpr const char* kFarIndices = "warpsim-far-indices";

using ModulePtr = std::unique_ptr<llvm::Module>;

/// As libclc was built.
inline constexpr const char* kTriple = "nvptx64-unknown-nvidiacl";
inline constexpr const char* kProcessor = "sm_90";
inline constexpr const char* kPtxVersion = "+ptx78";

/// Ends a build. The message, which is empty if the log has said everything, goes to the end of the log.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// frontend.cpp: Clang, with no optimisation yet. Adds to the response's log and lookups.
ModulePtr parse_source(const Request& request, const Options& options, llvm::LLVMContext& context,
                       Response& response);

/// objects.cpp: notes in the module those options that act after linking.
void record_options(llvm::Module& module, const Options& options);
/// objects.cpp: the options that suit all that was linked into the module.
Options recorded_options(const llvm::Module& module);
/// objects.cpp: the code of an object or library.
std::string write_object(const llvm::Module& module);
/// objects.cpp
ModulePtr link_objects(const std::vector<Binary>& inputs, llvm::LLVMContext& context);

/// names.cpp: escapes what PTX doesn't allow in a name, or keeps for itself.
std::string ptx_name_for(llvm::StringRef name);
/// names.cpp: does that for the internal functions and variables.
void rename_for_ptx(llvm::Module& module);

/// entries.cpp: makes each kernel an entry point, and everything else internal.
std::vector<KernelInfo> make_entries(llvm::Module& module, const Options& options);
/// kernel_info.cpp: reads what Clang noted about a kernel.
KernelInfo describe_kernel(const llvm::Function& kernel);

/// printf.cpp: turns calls of printf into calls of vprintf.
void lower_printf(llvm::Module& module);

/// products.cpp: joins each product of floats to the sum that its expression makes of it.
void fuse_products(llvm::Function& function);

/// vector_builtins.cpp: defines each vector builtin whose scalar form is in `library`, element by element.
void define_vector_builtins(llvm::Module& module, const llvm::Module& library);
/// builtin_libraries.cpp: brings in the builtins that the module calls: ours, then libclc's.
void link_builtins(llvm::Module& module, const Toolchain& toolchain, const Options& options);

// These keep LLVM from assuming more than OpenCL C promises.

/// aggregates.cpp: makes functions return structures with their padding.
void return_whole_aggregates(llvm::Module& module);
/// aggregates.cpp: makes the back end pass structures as plain words.
void pass_whole_aggregates(llvm::Function& function);
/// tables.cpp: makes zero of what initial values leave out, such as the rest of a union.
void complete_tables(llvm::Module& module);
/// tables.cpp: makes them plain bytes, and addresses of declarations that come before all definitions.
void flatten_tables(llvm::Module& module);
/// tables.cpp: gives those declarations their variables' names.
std::string join_declarations(const std::string& ptx);
/// divisions.cpp: hides those whose divisor isn't a harmless constant.
void hide_divisions(llvm::Function& function);
/// divisions.cpp: undoes that where it is now known to be needless. False if nothing changed.
bool reveal_safe_divisions(llvm::Function& function);
/// conversions.cpp: makes those from floats to integers saturate.
void saturate_conversions(llvm::Function& function);
/// conversions.cpp: makes each one instruction, where the back end would add comparisons.
void select_conversions(llvm::Function& function);
/// wrapping.cpp: lets signed arithmetic overflow, unless it leads to an address or a branch.
void let_data_wrap(llvm::Function& function);
/// float_bits.cpp: takes the liberties of fast math from what only moves a value.
void limit_fast_math(llvm::Function& function);
/// float_bits.cpp: gives them back to `a < b ? a : b`.
void allow_minima(llvm::Function& function);
/// float_bits.cpp: keeps the back end from turning logic on a sign bit into arithmetic.
void hide_float_bits(llvm::Function& function);
/// unset_values.cpp: lets them be passed around.
void tolerate_unset_values(llvm::Function& function);
/// unset_values.cpp: computes with zero in place of one.
void settle_unset_operands(llvm::Function& function);
/// restrict.cpp: shows LLVM that other work-items have the `restrict` pointers that are written through.
void publish_pointers(llvm::Function& function);
/// restrict.cpp: undoes that, so that LLVM can find out again which are only read.
void withdraw_pointers(llvm::Function& function);
/// pipeline.cpp: runs LLVM's passes. `target` may be null.
void run_passes(llvm::Module& module, const char* passes, LLVMTargetMachineRef target);
/// lockstep.cpp: lets LLVM's passes tell addresses apart only as well as NVIDIA's.
void register_modest_aliases(llvm::FunctionAnalysisManager& analyses, llvm::AAManager& aliases);
/// lockstep.cpp: after `s[a] = s[b]`, NVIDIA's compiler loads `s[b]` again. LLVM would see that it can't
/// change.
void hide_local_copies(llvm::Function& function);
/// lockstep.cpp: keeps from the back end, which has its own analysis, that `t ^ k` is another index than `t`.
void hide_partners(llvm::Function& function);

/// large_functions.cpp: whether it has too many blocks for a pass that visits them all for each change.
bool is_huge(const llvm::Function& function);
/// large_functions.cpp: moves the tests of a huge function's loops to their ends.
void rotate_many_loops(llvm::Function& function);
/// large_functions.cpp: breaks up long chains of integer operations.
void shorten_walks(llvm::Function& function);
/// large_functions.cpp
void split_long_blocks(llvm::Function& function);

/// optimizer.cpp
void optimize(llvm::Module& module, const Options& options, LLVMTargetMachineRef target);
/// branches.cpp: gives each loop one way back, so that LLVM doesn't make two loops of it.
void join_ways_back(llvm::Function& function);
/// branches.cpp: keeps `if (a[i] < m) m = a[i];` from becoming a selection where it ends another `if`.
void keep_last_inner_branches(llvm::Function& function);
/// branches.cpp: puts a branch back round a division of floats that is only sometimes chosen.
void sink_divisions(llvm::Function& function);
/// branches.cpp: keeps an exact square root from being computed before it is known to be wanted, and lets
/// an approximate reciprocal be.
void keep_roots_conditional(llvm::Module& module);
/// branches.cpp: keeps a loop from being copied for each outcome of a test on which work-items may differ.
void pin_conditions(llvm::Function& function);
/// windows.cpp: shows or hides the trips of loops from x - a to x + b.
void count_windows(llvm::Function& function);
/// unroll.cpp: one round of replacing loops by copies of their bodies. False if there was none to replace.
bool unroll_loops_fully(llvm::Function& function);
/// unroll.cpp: repeats the bodies of the innermost loops that remain.
void unroll_loops_partly(llvm::Function& function);
/// loads.cpp: moves those of loops down to their first uses.
void put_off_loads(llvm::Function& function);
/// float_idioms.cpp: keeps LLVM from sharing what is computed of fabs(x) and of fabs(-x).
void keep_negations_in_magnitudes(llvm::Function& function);
/// float_idioms.cpp: computes the approximate roots, powers and logarithms of constants.
void fold_approximations(llvm::Function& function);
/// float_idioms.cpp: makes one instruction of a clamp between 0 and 1.
void select_saturations(llvm::Function& function);
/// halves.cpp: makes arithmetic on halves inline PTX, before vectors are split.
void select_half_instructions(llvm::Function& function);
/// id_sums.cpp: a local id is an `int` to NVIDIA's compiler, which so compares its `size_t` in 64 bits.
void extend_ids_by_sign(llvm::Function& function);
/// id_sums.cpp: hides that an `int` id and a constant make an index next to the id.
void widen_id_sums(llvm::Function& function);
/// id_sums.cpp: does that for what unrolling leaves. By then only a global id still has 64 bits.
void widen_global_id_sums(llvm::Function& function);
/// pointer_steps.cpp: makes the innermost loops step pointers instead of computing each address from an
/// index.
void step_pointers(llvm::Function& function);
/// counters.cpp: gives the innermost loops the counters that NVIDIA's strength reduction would.
void reduce_counters(llvm::Function& function);
/// addresses.cpp: reaches an address from an earlier one, if they are a constant or a known stride apart.
void share_bases(llvm::Function& function);
/// addresses.cpp: undoes LLVM's splitting of p[a + b] into (p + a)[b], where that gains nothing.
void rejoin_addresses(llvm::Function& function);

/// backend.cpp: optimises, then emits PTX. Sets LLVM's global options, so it can run only once in a process.
std::string generate_ptx(llvm::Module& module, const Options& options);

}  // namespace warpsim::compiler::helper
