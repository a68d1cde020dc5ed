// The order of LLVM's passes. It isn't -O3, which does things that NVIDIA's compiler doesn't: it splits
// vector loads, turns loops into byte-wise copies and switches into tables, and unrolls by other rules.
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Regex.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

constexpr unsigned kLocalSpace = 3;

/// Each round unrolls one level of a nest.
constexpr int kMostUnrollRounds = 12;

#define COMBINE "instcombine<no-verify-fixpoint>"

/// The GPU has no vector arithmetic, so vectors are taken apart as soon as all is inlined.
constexpr const char* kInline =
    "globaldce,function(lower-expect,sroa,early-cse,simplifycfg),always-inline,globaldce,function("
    "scalarizer)";
constexpr const char* kPrepare =
    "function(lower-constant-intrinsics,nvvm-intr-range,sroa,early-cse,simplifycfg," COMBINE
    "),"
    "cgscc(function-attrs)";
/// Leaves loops in the form that unrolling needs.
constexpr const char* kSimplify = "sroa,early-cse<memssa>,simplifycfg," COMBINE
                                  ",reassociate,"
                                  "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,"
                                  "loop-rotate,licm,simple-loop-unswitch),"
                                  "simplifycfg," COMBINE ",loop(indvars,loop-deletion),loop-simplify,lcssa";
constexpr const char* kRemoveRedundancy = "gvn,sccp,bdce," COMBINE
                                          ",correlated-propagation,adce,memcpyopt,dse,loop-mssa(licm),"
                                          "simplifycfg<hoist-common-insts>," COMBINE ",loop-simplify,lcssa";
constexpr const char* kFinish = "cgscc(function-attrs),function(sroa,infer-alignment," COMBINE
                                ",loop-mssa(licm),div-rem-pairs,simplifycfg,"
                                "scalarizer,early-cse),globaldce,constmerge";

#undef COMBINE

/// Clang assumes that any call makes work-items wait for each other, which would stop loops being unrolled.
void drop_false_convergence(llvm::Function& function) {
  const llvm::Regex cooperative("sync|bar|shfl|vote|activemask");
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) continue;
    const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
    // Of any other call, the callee's own attributes tell the truth.
    if (assembly == nullptr || !cooperative.match(assembly->getAsmString())) call->setNotConvergent();
  }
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
    drop_false_convergence(function);
    for (llvm::Argument& argument : function.args()) {
      // To LLVM, `restrict` would mean that not even another work-item writes there before a barrier.
      const auto* pointer = llvm::dyn_cast<llvm::PointerType>(argument.getType());
      if (pointer != nullptr && pointer->getAddressSpace() == kLocalSpace)
        argument.removeAttr(llvm::Attribute::NoAlias);
    }
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!function.hasFnAttribute(llvm::Attribute::NoInline))
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace

void optimize(llvm::Module& module, const Options& options, LLVMTargetMachineRef target) {
  const auto run = [&](const char* passes) {
    LLVMPassBuilderOptionsRef defaults = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(llvm::wrap(&module), passes, target, defaults);
    LLVMDisposePassBuilderOptions(defaults);
    if (error != nullptr) throw std::runtime_error(llvm::toString(llvm::unwrap(error)));
  };

  prepare_functions(module, options);
  run(kInline);
  if (!options.optimize) return;
  run(kPrepare);
  run(kSimplify);
  run(kRemoveRedundancy);
  for (int round = 0; round < kMostUnrollRounds; ++round) {
    bool changed = false;
    for (llvm::Function& function : module)
      changed |= !function.isDeclaration() && unroll_loops_fully(function);
    if (!changed) break;
    run(kSimplify);
    run(kRemoveRedundancy);
  }
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) unroll_loops_partly(function);
  }
  run(kFinish);
}

}  // namespace warpsim::compiler::helper
