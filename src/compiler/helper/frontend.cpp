// Runs Clang's front end on OpenCL C, set up to accept what vendors' compilers accept.
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <fmt/core.h>

#include "compiler/helper/steps.hpp"
#include "compiler/helper/watched_files.hpp"
#include "compiler/language.hpp"

namespace warpsim::compiler::helper {
namespace {

// The source and clCompileProgram's headers exist only in memory, under this folder.
constexpr const char* kSourceFolder = "/<program>";
constexpr const char* kSourceFile = "/<program>/source.cl";

std::vector<std::string> clang_arguments(std::string_view source, const Options& options) {
  std::vector<std::string> arguments = {
      "-triple", kTriple, "-target-cpu", kProcessor, "-target-feature", kPtxVersion, "-x", "cl",
      // What the optimiser needs is emitted, but it runs only after linking.
      "-O2", "-disable-llvm-passes",
      // Programs pun types through pointers, and get away with it on GPUs.
      "-relaxed-aliasing", "-ffp-contract=fast", "-cl-std=CL1.2", "-cl-kernel-arg-info",
      "-finclude-default-header", "-nostdsysteminc", "-nobuiltininc", "-internal-isystem",
      WARPSIM_CLANG_HEADERS, "-I", kSourceFolder, "-ferror-limit", "20", "-D__OPENCL_VERSION__=300",
      "-D__IMAGE_SUPPORT__=1",
      // Errors since Clang 15 and 16, but not in the compilers that programs were written for.
      "-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=return-mismatch"};
  // Declaring builtins on demand is much quicker than parsing a header with all of them. But then a program's
  // own overload would hide the builtins of that name.
  if (source.find("overloadable") == source.npos) arguments.emplace_back("-fdeclare-opencl-builtins");
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view name : llvm::concat<const std::string_view>(kExtensions, kFeatures)) {
    extensions += fmt::format(",+{}", name);
  }
  arguments.push_back(extensions);
  for (const std::string_view name : kExtensions) arguments.push_back(fmt::format("-D{}=1", name));
  if (options.line_numbers) {
    arguments.insert(arguments.end(), {"-debug-info-kind=line-directives-only", "-dwarf-version=2"});
  }
  arguments.insert(arguments.end(), options.for_clang.begin(), options.for_clang.end());
  // Programs include files from the folder that they run in without saying so.
  arguments.insert(arguments.end(), {"-I", ".", kSourceFile});
  return arguments;
}

auto files_in_memory(const Request& request) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->addFile(kSourceFile, 0, llvm::MemoryBuffer::getMemBufferCopy(request.source));
  for (const Header& header : request.headers) {  // Of two with one name the first stays, as is specified.
    const std::filesystem::path path = std::filesystem::path(kSourceFolder) / header.name;
    files->addFile(path.string(), 0, llvm::MemoryBuffer::getMemBufferCopy(header.text));
  }
  return files;
}

/// Notices the macros that make one build differ from the next.
struct ClockWatch : clang::PPCallbacks {
  explicit ClockWatch(bool& flag) : repeatable(flag) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__") repeatable = false;
  }

  bool& repeatable;
};

class ParseAction : public clang::EmitLLVMOnlyAction {
 public:
  ParseAction(llvm::LLVMContext& context, Response& response)
      : EmitLLVMOnlyAction(&context), response_(response) {}

 private:
  bool BeginSourceFileAction(clang::CompilerInstance& clang) override {
    clang.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatch>(response_.repeatable));
    // Clang refuses __local and __constant variables in a kernel's inner blocks, by asking whether the block
    // is a function's own, and has no switch for that. So every block is made to say yes.
    clang.getPreprocessor().setTokenWatcher([&clang](const clang::Token&) {
      clang::Scope* scope = clang.hasSema() ? clang.getSema().getCurScope() : nullptr;
      if (scope != nullptr && scope->isCompoundStmtScope()) scope->AddFlags(clang::Scope::FnScope);
    });
    return EmitLLVMOnlyAction::BeginSourceFileAction(clang);
  }

  Response& response_;
};

}  // namespace

ModulePtr parse_source(const Request& request, const Options& options, llvm::LLVMContext& context,
                       Response& response) {
  llvm::raw_string_ostream log(response.result.log);
  clang::CompilerInstance clang;
  clang.setVerboseOutputStream(log);
  const auto start_diagnostics = [&] {
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
  };

  const std::vector<std::string> arguments = clang_arguments(request.source, options);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  start_diagnostics();
  if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), pointers, clang.getDiagnostics())) {
    throw InvalidOptions("Clang does not accept these options");
  }
  start_diagnostics();  // Again, now that the options about warnings are known.

  const auto watched = llvm::makeIntrusiveRefCnt<WatchedFiles>();
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(watched);
  files->pushOverlay(files_in_memory(request));
  clang.createFileManager(files);

  ParseAction action(context, response);
  const bool parsed = clang.ExecuteAction(action);
  watched->report(response);
  ModulePtr module = action.takeModule();
  if (!parsed || !module) throw BuildError("");
  return module;
}

}  // namespace warpsim::compiler::helper
