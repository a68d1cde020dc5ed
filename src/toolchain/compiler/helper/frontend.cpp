// Runs Clang's front end on OpenCL C.
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

#include "compiler/helper/clang_arguments.hpp"
#include "compiler/helper/constant_divisions.hpp"
#include "compiler/helper/steps.hpp"
#include "compiler/helper/watched_files.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Adds to `dialect` what the words of a source or a header call for.
void notice_words(std::string_view text, Dialect& dialect) {
  const auto has = [&](std::string_view word) { return text.find(word) != text.npos; };
  dialect.all_builtins |= has("overloadable");
  dialect.extensions |= std::ranges::any_of(std::array{"half", "fp16", "subgroup", "sub_group", "dot"}, has);
}

auto files_in_memory(const Request& request, const Options& options) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->addFile(kSourceFile, 0, llvm::MemoryBuffer::getMemBufferCopy(request.source));
  files->addFile(kPreludeFile, 0, llvm::MemoryBuffer::getMemBufferCopy(prelude(options)));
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

/// Clang declares the builtins of halves only while the extension's macro is defined, which NVIDIA's is not.
struct HalfPragma : clang::PPCallbacks {
  explicit HalfPragma(clang::Preprocessor& of) : preprocessor(of) {}

  void PragmaOpenCLExtension(clang::SourceLocation where, const clang::IdentifierInfo* name,
                             clang::SourceLocation, unsigned state) override {
    constexpr unsigned kEnable = 1;
    if (state != kEnable || name->getName() != "cl_khr_fp16" || name->hasMacroDefinition()) return;
    preprocessor.appendDefMacroDirective(
        preprocessor.getIdentifierInfo(name->getName()),
        preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("__warpsim_enabled")), where);
  }

  clang::Preprocessor& preprocessor;
};

/// Writes the log, and notices the errors that another dialect would not give.
struct Diagnostics : clang::TextDiagnosticPrinter {
  Diagnostics(llvm::raw_ostream& log, clang::DiagnosticOptions& style, Dialect& into)
      : TextDiagnosticPrinter(log, &style), needed(into) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    using namespace clang::diag;
    const unsigned id = info.getID();
    if (id == err_typecheck_incompatible_address_space || id == err_opencl_global_invalid_addr_space ||
        id == err_static_function_scope) {
      needed.any_address_space = true;
    }
    TextDiagnosticPrinter::HandleDiagnostic(level, info);
  }

  Dialect& needed;
};

class ParseAction : public clang::EmitLLVMOnlyAction {
 public:
  ParseAction(llvm::LLVMContext& context, Response& response)
      : EmitLLVMOnlyAction(&context), response_(response) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                        llvm::StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<KeepFailingDivisions>());
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(clang, file));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  bool BeginSourceFileAction(clang::CompilerInstance& clang) override {
    clang.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatch>(response_.repeatable));
    clang.getPreprocessor().addPPCallbacks(std::make_unique<HalfPragma>(clang.getPreprocessor()));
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

/// Nothing, if the program has errors. Adds to `dialect` what the program turns out to need.
ModulePtr run_clang(const Request& request, const Options& options, Dialect& dialect,
                    llvm::LLVMContext& context, Response& response) {
  llvm::raw_string_ostream log(response.result.log);
  clang::CompilerInstance clang;
  clang.setVerboseOutputStream(log);
  const auto start_diagnostics = [&] {
    clang.createDiagnostics(new Diagnostics(log, clang.getDiagnosticOpts(), dialect));
  };

  const std::vector<std::string> arguments = clang_arguments(options, dialect);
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
  files->pushOverlay(files_in_memory(request, options));
  clang.createFileManager(files);

  ParseAction action(context, response);
  const bool parsed = clang.ExecuteAction(action);
  watched->report(response);
  for (const Lookup& lookup : response.lookups) {
    if (lookup.text) notice_words(*lookup.text, dialect);
  }
  return parsed ? action.takeModule() : nullptr;
}

}  // namespace

ModulePtr parse_source(const Request& request, const Options& options, llvm::LLVMContext& context,
                       Response& response) {
  Dialect dialect;
  notice_words(request.source, dialect);
  notice_words(request.options, dialect);
  for (const Header& header : request.headers) notice_words(header.text, dialect);
  while (true) {
    const Dialect tried = dialect;
    response = {};
    ModulePtr module = run_clang(request, options, dialect, context, response);
    if (clang_arguments(options, dialect) != clang_arguments(options, tried)) continue;
    if (!module) throw BuildError("");
    return module;
  }
}

}  // namespace warpsim::compiler::helper
