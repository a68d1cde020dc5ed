// Numbers the places in the source that a kernel's instructions come from, with what each was inlined into.
#pragma once

#include <map>
#include <tuple>

#include "exec/program.hpp"
#include "ptx/module.hpp"

namespace warpsim::lower {

class Sites {
 public:
  Sites(const ptx::Module& module, const ptx::FunctionInfo& kernel, exec::Program& program)
      : module_(module), program_(program) {
    program.source_file = module.source_file(kernel);
  }

  /// `call` is the site of the call that is being expanded, or 0 in the kernel's own body.
  exec::u32 of(const ptx::Instruction& instruction, exec::u32 call) {
    if (!program_.source_file) return number({0, static_cast<exec::u32>(instruction.location.line)}, call);
    return number(instruction.source, call);
  }

 private:
  exec::u32 number(const ptx::SourceLine& source, exec::u32 call) {
    const exec::u32 caller = source.caller == 0 ? call : number(module_.callers[source.caller], call);
    if (source.line == 0) return caller;
    std::vector<exec::Site>& sites = program_.sites;
    const auto [known, is_new] = numbers_.try_emplace({source.file, source.line, caller}, sites.size());
    const bool is_own = source.file == program_.source_file.value_or(0);
    if (is_new)
      sites.push_back({source.file, source.line, caller, is_own ? source.line : sites[caller].own_line});
    return known->second;
  }

  const ptx::Module& module_;
  exec::Program& program_;
  std::map<std::tuple<exec::u32, exec::u32, exec::u32>, exec::u32> numbers_;
};

}  // namespace warpsim::lower
