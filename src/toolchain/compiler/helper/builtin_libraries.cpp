// Links in just those builtins that a program calls. Ours come first, and so replace libclc's.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Reads only the names. A function's body is read when it is linked.
ModulePtr open_library(const std::filesystem::path& path, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  ModulePtr library = llvm::getLazyIRFileModule(path.string(), error, context, true);
  // Not a BuildError, which would be cached.
  if (!library) throw std::runtime_error("cannot read " + path.string() + ": " + error.getMessage().str());
  return library;
}

void link_needed(llvm::Module& module, ModulePtr library) {
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    throw BuildError("");
}

/// Gives a body to one of the functions by which our builtins ask about the build's options.
void answer_query(llvm::Module& module, const char* name, bool answer) {
  llvm::Function* query = module.getFunction(name);
  if (query == nullptr || !query->isDeclaration()) return;
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", query));
  builder.CreateRet(builder.getInt1(answer));
}

/// OpenCL C lets only a kernel declare local memory, so what the work-group functions need is made here.
void provide_group_scratch(llvm::Module& module) {
  llvm::Function* getter = module.getFunction("__warpsim_group_scratch");
  if (getter == nullptr || !getter->isDeclaration()) return;
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", getter));
  auto* type = llvm::ArrayType::get(builder.getInt64Ty(), 32);
  builder.CreateRet(new llvm::GlobalVariable(
      module, type, false, llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type), "group_scratch",
      nullptr, llvm::GlobalValue::NotThreadLocal, getter->getReturnType()->getPointerAddressSpace()));
}

bool lacks_builtins(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("_Z");
  });
}

/// Whether it calls a builtin of halves, sub-groups or integer dot products. "Dh" is half in a mangled name.
bool lacks_extensions(const llvm::Module& module) {
  const llvm::Regex extension("Dh|convert_half|imageh|sub_group|^_Z3nan(t|Dv.*_t)|dot(_|Dv4_[ch])");
  const llvm::Regex storage("^_Z[0-9]+v(load|store)a?_half");
  return llvm::any_of(module, [&](const llvm::Function& function) {
    return function.isDeclaration() && extension.match(function.getName()) &&
           !storage.match(function.getName());
  });
}

void link_ours(llvm::Module& module, const std::filesystem::path& path) {
  ModulePtr library = open_library(path, module.getContext());
  define_vector_builtins(module, *library);
  link_needed(module, std::move(library));
}

}  // namespace

void link_builtins(llvm::Module& module, const Toolchain& toolchain, const Options& options) {
  // The extensions have a library of their own, so that other programs don't pay for opening it.
  if (lacks_extensions(module)) link_ours(module, toolchain.extension_builtins());
  link_ours(module, toolchain.builtins());
  answer_query(module, "__warpsim_flush_denormals", options.flush_denormals);
  answer_query(module, "__warpsim_relaxed_math", options.relaxed_math);
  answer_query(module, "__warpsim_exact_divide_sqrt", options.exact_divide_sqrt);
  provide_group_scratch(module);
  // Even opening libclc takes longer than compiling a small kernel.
  if (lacks_builtins(module)) link_needed(module, open_library(WARPSIM_LIBCLC, module.getContext()));
}

}  // namespace warpsim::compiler::helper
