// The order of LLVM's passes. It isn't -O3, which does things that NVIDIA's compiler doesn't: it splits
// vector loads, turns loops into byte-wise copies and switches into tables, and unrolls by other rules.
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Each round unrolls one level of a nest, or simplifies the divisions that the last has made safe.
constexpr int kMostRounds = 24;

// clang-format off
#define COMBINE "instcombine<no-verify-fixpoint>"

constexpr const char* kPromote = "globaldce,function(lower-expect,sroa)";
constexpr const char* kInline = "function(early-cse,simplifycfg),always-inline,globaldce";
constexpr const char* kFindReadOnly = "cgscc(function-attrs)";
constexpr const char* kFold = "lower-constant-intrinsics,early-cse,simplifycfg";
constexpr const char* kCombine = COMBINE;
/// Leaves loops in the form that unrolling needs.
constexpr const char* kSimplify =
    "sroa,early-cse<memssa>,simplifycfg," COMBINE ",reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,"
    "simple-loop-unswitch),simplifycfg," COMBINE ",loop(indvars,loop-deletion),loop-simplify,lcssa";
constexpr const char* kRemoveRedundancy =
    "gvn,sccp,bdce," COMBINE ",correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),"
    "simplifycfg<hoist-common-insts>," COMBINE ",loop-simplify,lcssa";
/// These two run without the target, which weighs 64-bit operations double and copies no loop.
constexpr const char* kSelect = "simplifycfg<bonus-inst-threshold=4>";
constexpr const char* kUnswitch = "loop-mssa(simple-loop-unswitch<nontrivial>)";
constexpr const char* kAfterUnswitch = "instsimplify,simplifycfg,loop-simplify,lcssa";
/// The GPU has no vector arithmetic but on halves. Until here a vector operation is one, as it is when NVIDIA unrolls.
constexpr const char* kSplitVectors = "scalarizer";
constexpr const char* kTidy =
    "sroa,early-cse,infer-alignment," COMBINE ",loop-mssa(licm),div-rem-pairs,simplifycfg,loop-simplify";
constexpr const char* kDropCounters = "adce,loop(indvars),adce";
constexpr const char* kFinish = "function(scalarizer,early-cse,adce,simplifycfg),globaldce,constmerge";

#undef COMBINE
// clang-format on

/// Clang assumes that any call makes work-items wait for each other, which would stop loops being unrolled.
/// And it knows how small an id is, so that it would unroll loops which NVIDIA's compiler can't count.
void correct_calls(llvm::Function& function) {
  const llvm::Regex cooperative("sync|bar|shfl|vote|activemask");
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) continue;
    call->removeRetAttr(llvm::Attribute::Range);
    call->setMetadata(llvm::LLVMContext::MD_range, nullptr);
    const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
    // Of any other call, the callee's own attributes tell the truth.
    if (assembly == nullptr || !cooperative.match(assembly->getAsmString())) call->setNotConvergent();
    if (assembly != nullptr && !assembly->hasSideEffects()) call->addFnAttr(llvm::Attribute::WillReturn);
  }
}

/// A builtin of floats with no effect. NVIDIA's compiler computes two equal calls of it once. After inlining,
/// the function's branches would be in the way.
bool is_pure_math(const llvm::Function& function) {
  return function.getName().starts_with("_Z") && function.getReturnType()->isFloatingPointTy() &&
         function.doesNotAccessMemory() && function.size() > 1 &&
         !function.hasFnAttribute(llvm::Attribute::NoInline);
}

/// Makes the functions of the program and of the libraries alike, and ready to be inlined into the entries.
void prepare_functions(llvm::Module& module, const Options& options) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasInitializer() && !variable.hasAppendingLinkage())
      variable.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    function.removeFnAttr("denormal-fp-math");
    function.addFnAttr("denormal-fp-math-f32", options.flush_denormals ? "preserve-sign" : "ieee");
    // Otherwise logic on a float's bits becomes arithmetic.
    function.addFnAttr(llvm::Attribute::NoImplicitFloat);
    correct_calls(function);
    extend_ids_by_sign(function);
    for (llvm::Argument& argument : function.args()) {
      // To LLVM, `restrict` would mean that not even another work-item writes there before a barrier.
      const auto* pointer = llvm::dyn_cast<llvm::PointerType>(argument.getType());
      if (pointer != nullptr && pointer->getAddressSpace() == kLocalSpace)
        argument.removeAttr(llvm::Attribute::NoAlias);
    }
    if (is_entry(function)) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (options.optimize && is_pure_math(function)) {
      function.setNotConvergent();
    } else if (!function.hasFnAttribute(llvm::Attribute::NoInline)) {
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    }
  }
}

class Optimizer {
 public:
  Optimizer(llvm::Module& module, LLVMTargetMachineRef target) : module_(module), target_(target) {}

  /// Needed for right results, since the back end optimises in any case.
  void inline_safely(const Options& options) {
    complete_tables(module_);
    return_whole_aggregates(module_);
    prepare_functions(module_, options);
    change_each(module_, tolerate_unset_values, limit_fast_math, hide_divisions, saturate_conversions);
    run(kPromote);
    change_each(module_, settle_unset_operands);
    if (options.optimize) change_each(module_, keep_last_inner_branches);
    run(kInline);
    if (options.optimize) run(kPromote);
    change_each(module_, settle_unset_operands, reveal_safe_divisions, widen_id_sums);
    respect_other_work_items();
  }

  void simplify_and_unroll() {
    change_each(module_, let_data_wrap);
    keep_roots_conditional(module_);
    run(kFold);
    change_each(module_, join_ways_back, count_windows);
    change_each(module_, keep_negations_in_magnitudes, hide_local_copies, shorten_walks);
    run(kCombine);
    change_each(module_, allow_minima, rotate_many_loops);
    respect_other_work_items();
    inline_pure_math();
    bool changed = true;
    for (int round = 0; changed; ++round) {
      change_each(module_, widen_global_id_sums, fold_approximations, shorten_walks);
      run(kSimplify);
      run_passes(module_, kSelect, nullptr);
      run(kRemoveRedundancy);
      changed = false;
      if (round == kMostRounds) break;
      change_each(module_, [&](llvm::Function& function) {
        changed |= reveal_safe_divisions(function) || unroll_loops_fully(function);
      });
    }
    unswitch();
    change_each(module_, unroll_loops_partly, put_off_loads);
  }

  void shape_addresses() {
    change_each(module_, shorten_walks);
    respect_other_work_items();
    run(kTidy);
    change_each(module_, fold_approximations, select_saturations, rejoin_addresses, step_pointers);
    run(kDropCounters);
    change_each(module_, reduce_counters, share_bases);
    run(kFinish);
  }

  void run(const char* passes) { run_passes(module_, passes, target_); }

 private:
  void inline_pure_math() {
    bool has_any = false;
    change_each(module_, [&](llvm::Function& function) {
      if (is_entry(function) || function.hasFnAttribute(llvm::Attribute::NoInline)) return;
      function.addFnAttr(llvm::Attribute::AlwaysInline);
      has_any = true;
    });
    if (!has_any) return;
    run(kInline);
    run(kCombine);
  }

  void unswitch() {
    change_each(module_, pin_conditions);
    run_passes(module_, kUnswitch, nullptr);
    run(kAfterUnswitch);
  }

  /// Repeated, because each simplification may show that a pointer is only read.
  void respect_other_work_items() {
    change_each(module_, withdraw_pointers);
    run(kFindReadOnly);
    change_each(module_, publish_pointers);
  }

  llvm::Module& module_;
  LLVMTargetMachineRef target_;
};

}  // namespace

void optimize(llvm::Module& module, const Options& options, LLVMTargetMachineRef target) {
  Optimizer optimizer(module, target);
  optimizer.inline_safely(options);
  if (options.optimize) optimizer.simplify_and_unroll();
  change_each(module, select_half_instructions);
  optimizer.run(kSplitVectors);
  if (options.optimize) optimizer.shape_addresses();
  // With this, the back end would join no accesses.
  for (llvm::Function& function : module) function.removeFnAttr(llvm::Attribute::NoImplicitFloat);
}

}  // namespace warpsim::compiler::helper
