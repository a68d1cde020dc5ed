// Runs LLVM's own passes, by their names.
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {

void run_passes(llvm::Module& module, const char* passes, LLVMTargetMachineRef target) {
  auto* machine = reinterpret_cast<llvm::TargetMachine*>(target);
  llvm::PassBuilder builder(machine);
  llvm::LoopAnalysisManager of_loops;
  llvm::FunctionAnalysisManager of_functions;
  llvm::CGSCCAnalysisManager of_calls;
  llvm::ModuleAnalysisManager of_module;
  llvm::AAManager aliases;
  register_modest_aliases(of_functions, aliases);
  aliases.registerFunctionAnalysis<llvm::ScopedNoAliasAA>();
  aliases.registerFunctionAnalysis<llvm::TypeBasedAA>();
  if (machine != nullptr) machine->registerDefaultAliasAnalyses(aliases);
  of_functions.registerPass([&] { return aliases; });
  builder.registerLoopAnalyses(of_loops);
  builder.registerFunctionAnalyses(of_functions);
  builder.registerCGSCCAnalyses(of_calls);
  builder.registerModuleAnalyses(of_module);
  builder.crossRegisterProxies(of_loops, of_functions, of_calls, of_module);
  llvm::ModulePassManager pipeline;
  if (llvm::Error error = builder.parsePassPipeline(pipeline, passes))
    throw std::runtime_error(llvm::toString(std::move(error)));
  pipeline.run(module, of_module);
}

}  // namespace warpsim::compiler::helper
