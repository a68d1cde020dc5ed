// Sets Clang up to accept what NVIDIA's compiler accepts.
#include "compiler/helper/clang_arguments.hpp"

#include <fmt/core.h>

#include "compiler/helper/steps.hpp"
#include "compiler/language.hpp"

namespace warpsim::compiler::helper {
namespace {

/// The -cl-std option that counts.
std::string_view asked_version(const std::vector<std::string>& arguments) {
  const auto is_version = [](const std::string& word) { return word.starts_with("-cl-std=CL"); };
  return *llvm::find_if(llvm::reverse(arguments), is_version);
}

/// Clang has these features only in OpenCL C 3.0. The program still sees the version that it asked for.
void allow_any_address_space(std::vector<std::string>& arguments) {
  const std::string_view asked = asked_version(arguments);
  const std::string number{asked[asked.size() - 3], asked.back(), '0'};
  arguments.insert(arguments.end(),
                   {"-cl-std=CL3.0", "-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=" + number,
                    "-Wno-builtin-macro-redefined",
                    "-cl-ext=+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables"});
}

void offer_own_extensions(std::vector<std::string>& arguments, const Options& options) {
  // NVIDIA doesn't report halves, but has their types and obeys the pragma that enables them.
  arguments.emplace_back("-cl-ext=+cl_khr_fp16");
  if (options.as_nvidia) return;
  arguments.emplace_back("-cl-ext=+cl_khr_subgroups,+__opencl_c_subgroups");
  for (const std::string_view name : llvm::concat<const std::string_view>(kOwnExtensions, kOwnFeatures))
    arguments.push_back(fmt::format("-D{}=1", name));
}

}  // namespace

std::string prelude(const Options& options) {
  std::string text = kPrelude;
  if (options.as_nvidia) return text;
  for (const std::string_view name : kOwnExtensions)
    text += fmt::format("#pragma OPENCL EXTENSION {} : begin\n", name);
  return text;
}

std::vector<std::string> clang_arguments(const Options& options, Dialect dialect) {
  std::vector<std::string> arguments = {
      "-triple", kTriple, "-target-cpu", kProcessor, "-target-feature", kPtxVersion, "-x", "cl",
      // What the optimiser needs is emitted, but it runs only after linking.
      "-O2", "-disable-llvm-passes",
      // Programs pun types through pointers, and get away with it on GPUs.
      "-relaxed-aliasing", "-ffp-contract=fast", "-cl-std=CL1.2", "-cl-kernel-arg-info",
      "-finclude-default-header", "-include", kPreludeFile, "-nostdsysteminc", "-nobuiltininc",
      "-internal-isystem", WARPSIM_CLANG_HEADERS, "-I", kSourceFolder, "-ferror-limit", "20",
      "-D__OPENCL_VERSION__=300", "-D__IMAGE_SUPPORT__=1",
      // Faults and profiles name source lines.
      "-debug-info-kind=line-directives-only", "-dwarf-version=2", "-gembed-source",
      fmt::format("-fdebug-compilation-dir={}/", kSourceFolder),
      fmt::format("-fdebug-prefix-map={}/=", kSourceFolder),
      // Clang defines this for any NVIDIA target, and code that is shared with CUDA takes it to mean CUDA.
      "-U__CUDA_ARCH__",
      // Programs pass variables that they have not set, and LLVM would delete the code around that.
      "-no-enable-noundef-analysis",
      // A float that is out of range converts to some integer, even if it is a constant.
      "-fno-strict-float-cast-overflow",
      // Inline PTX is written with `asm`.
      "-fgnu-keywords",
      // Errors since Clang 15 and 16, but not in the compilers that programs were written for.
      "-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=return-mismatch"};
  if (!dialect.all_builtins) arguments.emplace_back("-fdeclare-opencl-builtins");
  std::string extensions = "-cl-ext=-all";
  for (const std::string_view name : llvm::concat<const std::string_view>(kExtensions, kFeatures)) {
    extensions += fmt::format(",+{}", name);
  }
  arguments.push_back(extensions);
  if (dialect.extensions || !dialect.all_builtins) offer_own_extensions(arguments, options);
  for (const std::string_view name : kExtensions) arguments.push_back(fmt::format("-D{}=1", name));
  arguments.insert(arguments.end(), options.for_clang.begin(), options.for_clang.end());
  if (!options.as_nvidia && asked_version(arguments) == "-cl-std=CL3.0") {
    for (const std::string_view name : kOwnAtomicFeatures) arguments.push_back(fmt::format("-D{}=1", name));
  }
  if (dialect.any_address_space) allow_any_address_space(arguments);
  // Programs include files from the folder that they run in without saying so.
  arguments.insert(arguments.end(), {"-I", ".", kSourceFile});
  return arguments;
}

}  // namespace warpsim::compiler::helper
