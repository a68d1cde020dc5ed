// Optimises a linked program and emits its PTX, with LLVM tuned to make the choices that NVIDIA's compiler
// makes.
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Only by this name does the back end know OpenCL, and so declare what each pointer parameter points to.
constexpr const char* kBackendTriple = "nvptx64-nvidia-nvcl";

/// The GPU has no vector arithmetic, so vectors are taken apart as soon as all is inlined.
constexpr const char* kInline = "globaldce,function(sroa),always-inline,globaldce,function(scalarizer)";
constexpr const char* kOptimize = "default<O3>,function(scalarizer,early-cse)";

void set_llvm_options(const Options& options) {
  const bool exact = options.exact_divide_sqrt;
  std::vector<const char*> arguments = {
      "warpsim-compiler",
      exact                  ? "-nvptx-prec-divf32=2"
      : options.relaxed_math ? "-nvptx-prec-divf32=0"
                             : "-nvptx-prec-divf32=1",
      "-unroll-max-count=4",
      "-unroll-partial-threshold=200",
  };
  llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data());
}

LLVMTargetMachineRef create_target() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), kBackendTriple, kProcessor, kPtxVersion,
                                 LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
}

void run_passes(llvm::Module& module, const char* passes, LLVMTargetMachineRef target) {
  LLVMPassBuilderOptionsRef tuning = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(tuning, 0);
  LLVMPassBuilderOptionsSetLoopInterleaving(tuning, 0);
  LLVMPassBuilderOptionsSetSLPVectorization(tuning, 0);
  llvm::Error error = llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), passes, target, tuning));
  LLVMDisposePassBuilderOptions(tuning);
  if (error) throw BuildError(llvm::toString(std::move(error)));
}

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
    if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (!function.hasFnAttribute(llvm::Attribute::NoInline))
      function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

void refuse_undefined(const llvm::Module& module) {
  std::vector<std::string> names;
  for (const llvm::GlobalObject& object : module.global_objects()) {
    const llvm::StringRef name = object.getName();
    if (object.isDeclaration() && !object.use_empty() && !name.starts_with("llvm.") && name != "vprintf") {
      names.push_back("'" + llvm::demangle(name) + "'");
    }
  }
  if (!names.empty()) throw BuildError("used but not defined: " + llvm::join(names, ", "));
}

std::string emit_ptx(llvm::Module& module, LLVMTargetMachineRef target) {
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(target, llvm::wrap(&module), LLVMAssemblyFile, &message, &buffer) !=
      0) {
    throw BuildError(message);
  }
  std::string ptx = std::unique_ptr<llvm::MemoryBuffer>(llvm::unwrap(buffer))->getBuffer().str();
  // For OpenCL the back end forgets to say that this is defined elsewhere.
  const std::size_t declaration = ptx.find(".func  (.param .b32 func_retval0) vprintf\n");
  return declaration == std::string::npos ? ptx : ptx.insert(declaration, ".extern ");
}

}  // namespace

std::string generate_ptx(llvm::Module& module, const Options& options) {
  set_llvm_options(options);
  const std::unique_ptr<LLVMOpaqueTargetMachine, void (*)(LLVMTargetMachineRef)> target(
      create_target(), LLVMDisposeTargetMachine);
  module.setTargetTriple(kBackendTriple);
  prepare_functions(module, options);
  run_passes(module, kInline, target.get());
  if (options.optimize) run_passes(module, kOptimize, target.get());
  refuse_undefined(module);
  return emit_ptx(module, target.get());
}

}  // namespace warpsim::compiler::helper
