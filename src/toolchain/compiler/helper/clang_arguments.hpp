// The command line of Clang's front end.
#pragma once

#include "compiler/options.hpp"

namespace warpsim::compiler::helper {

// The source and clCompileProgram's headers exist only in memory, under this folder.
inline constexpr const char* kSourceFolder = "/<program>";
inline constexpr const char* kSourceFile = "/<program>/source.cl";

/// Read before the source. Clang's own NAN is no constant expression, so it can't initialise a table.
inline constexpr const char* kPreludeFile = "/<program>/<prelude>";
inline constexpr const char* kPrelude = R"(#pragma clang system_header
#include <opencl-c-base.h>
#undef NAN
#define NAN __builtin_nanf("0x3fffff")
#define __warpsim_enabled 1
#ifdef __NV_CL_C_VERSION  // `begin` makes an extension known, so that programs can enable it.
#pragma OPENCL EXTENSION cl_nv_compiler_options : begin
#pragma OPENCL EXTENSION cl_nv_device_attribute_query : begin
#pragma OPENCL EXTENSION cl_nv_pragma_unroll : begin
#pragma OPENCL EXTENSION cl_nv_create_buffer : begin
#undef cl_khr_fp16  // Its pragma makes it __warpsim_enabled.
#endif
)";

/// What few programs need, and the others are better off without.
struct Dialect {
  /// Declaring builtins on demand is much quicker than parsing a header with all of them. But then a
  /// program's own overload would hide the builtins of that name.
  bool all_builtins = false;
  /// A plain pointer may point anywhere, and a static or program-scope variable needn't be __constant.
  bool any_address_space = false;
  /// The program names halves, sub-groups or dot products. Without that, the header with all builtins can
  /// leave theirs out.
  bool extensions = false;
};

/// kPrelude, and what makes the device's extensions known to the pragma.
std::string prelude(const Options& options);

std::vector<std::string> clang_arguments(const Options& options, Dialect dialect);

}  // namespace warpsim::compiler::helper
