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

/// Declaring builtins on demand is much quicker than parsing a header with all of them. But then a program's
/// own overload would hide the builtins of that name.
enum class Builtins : std::uint8_t { on_demand, all };

bool has_overloads(std::string_view text) { return text.find("overloadable") != text.npos; }

std::vector<std::string> clang_arguments(const Options& options, Builtins builtins) {
  std::vector<std::string> arguments = {
      "-triple", kTriple, "-target-cpu", kProcessor, "-target-feature", kPtxVersion, "-x", "cl",
      // What the optimiser needs is emitted, but it runs only after linking.
      "-O2", "-disable-llvm-passes",
      // Programs pun types through pointers, and get away with it on GPUs.
      "-relaxed-aliasing", "-ffp-contract=fast", "-cl-std=CL1.2", "-cl-kernel-arg-info",
      "-finclude-default-header", "-nostdsysteminc", "-nobuiltininc", "-internal-isystem",
      WARPSIM_CLANG_HEADERS, "-I", kSourceFolder, "-ferror-limit", "20", "-D__OPENCL_VERSION__=300",
      "-D__IMAGE_SUPPORT__=1",
      // Faults and profiles name source lines.
      "-debug-info-kind=line-directives-only", "-dwarf-version=2",
      fmt::format("-fdebug-compilation-dir={}/", kSourceFolder),
      fmt::format("-fdebug-prefix-map={}/=", kSourceFolder),
      // Clang defines this for any NVIDIA target, and code that is shared with CUDA takes it to mean CUDA.
      "-U__CUDA_ARCH__",
      // Clang knows size_t by its name, and would refuse it as a kernel's argument.
      fmt::format("-Dsize_t={}", kSizeType),
      // Programs pass variables that they have not set, and LLVM would delete the code around that.
      "-no-enable-noundef-analysis",
      // Inline PTX is written with `asm`.
      "-fgnu-keywords",
      // Errors since Clang 15 and 16, but not in the compilers that programs were written for.
      "-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=return-mismatch"};
  if (builtins == Builtins::on_demand) arguments.emplace_back("-fdeclare-opencl-builtins");
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view name : llvm::concat<const std::string_view>(kExtensions, kFeatures)) {
    extensions += fmt::format(",+{}", name);
  }
  arguments.push_back(extensions);
  for (const std::string_view name : kExtensions) arguments.push_back(fmt::format("-D{}=1", name));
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

/// Nothing, if the program has errors.
ModulePtr run_clang(const Request& request, const std::vector<std::string>& arguments,
                    llvm::LLVMContext& context, Response& response) {
  llvm::raw_string_ostream log(response.result.log);
  clang::CompilerInstance clang;
  clang.setVerboseOutputStream(log);
  const auto start_diagnostics = [&] {
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
  };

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
  return parsed ? action.takeModule() : nullptr;
}

}  // namespace

ModulePtr parse_source(const Request& request, const Options& options, llvm::LLVMContext& context,
                       Response& response) {
  const auto parse = [&](Builtins builtins) {
    response = {};
    return run_clang(request, clang_arguments(options, builtins), context, response);
  };
  const auto header_overloads = [](const Header& header) { return has_overloads(header.text); };
  const auto file_overloads = [](const Lookup& lookup) { return lookup.text && has_overloads(*lookup.text); };

  const bool overloads = has_overloads(request.source) || llvm::any_of(request.headers, header_overloads);
  ModulePtr module = parse(overloads ? Builtins::all : Builtins::on_demand);
  if (!overloads && llvm::any_of(response.lookups, file_overloads)) module = parse(Builtins::all);
  if (!module) throw BuildError("");
  return module;
}

}  // namespace warpsim::compiler::helper
