// Drives LLVM's NVPTX back end.
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>

#include "compiler/helper/source_lines.hpp"
#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Only by this name does the back end know OpenCL, and so declare what each pointer parameter points to.
constexpr const char* kBackendTriple = "nvptx64-nvidia-nvcl";

void set_llvm_options(const Options& options) {
  // Float division is approximate unless the program asks for more, as it is with NVIDIA's compiler.
  const char* division = options.exact_divide_sqrt ? "-nvptx-prec-divf32=2"
                         : options.relaxed_math    ? "-nvptx-prec-divf32=0"
                                                   : "-nvptx-prec-divf32=1";
  // step_pointers has done the strength reduction. No library converts the 128 bits of `long long` to and
  // from float. What select_half_instructions leaves of half arithmetic is done in float.
  const std::array arguments = {
      "warpsim-compiler", division, "-disable-lsr", "-expand-fp-convert-bits=64", "-nvptx-no-f16-math",
      // Nothing costly is done to save a branch, and nothing leaves one that stays.
      "-speculate-one-expensive-inst=false", "-spec-exec-max-speculation-cost=0", "-unswitch-threshold=100",
      // Nothing is put off to a later block, where it would wait for a load later than it does on the card.
      "-disable-machine-sink"};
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

/// The back end takes every load of a char16 to be aligned, even from a packed structure.
void split_unaligned_loads(llvm::Function& function) {
  for (llvm::LoadInst* load : instructions_of<llvm::LoadInst>(function)) {
    llvm::IRBuilder<> builder(load);
    if (load->getType() != llvm::FixedVectorType::get(builder.getInt8Ty(), 16) || load->getAlign() >= 16)
      continue;
    llvm::Value* words =
        builder.CreateAlignedLoad(llvm::FixedVectorType::get(builder.getInt32Ty(), 4),
                                  load->getPointerOperand(), load->getAlign(), load->isVolatile());
    replace(*load, builder.CreateBitCast(words, load->getType()));
  }
}

/// CodeGenPrepare finds a function's dominators anew after many of its changes, which a huge one can't
/// afford.
struct SpareHugeFunctions : llvm::OptPassGate {
  explicit SpareHugeFunctions(const llvm::Module& module) {
    for (const llvm::Function& function : module) {
      if (is_huge(function)) descriptions.push_back("function (" + function.getName().str() + ")");
    }
  }

  bool isEnabled() const override { return !descriptions.empty(); }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef description) override {
    return pass != "CodeGen Prepare" || !llvm::is_contained(descriptions, description);
  }

  std::vector<std::string> descriptions;
};

std::string emit_ptx(llvm::Module& module, LLVMTargetMachineRef target) {
  SpareHugeFunctions gate(module);
  module.getContext().setOptPassGate(gate);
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
  optimize(module, options, target.get());
  refuse_undefined(module);
  change_each(module, sink_divisions, select_conversions, hide_float_bits, hide_partners,
              pass_whole_aggregates, split_unaligned_loads, split_long_blocks);
  flatten_tables(module);
  const SourceLines lines(module);
  return lines.restore(join_declarations(emit_ptx(module, target.get())));
}

}  // namespace warpsim::compiler::helper
