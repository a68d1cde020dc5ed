// Which functions a kernel's calls may reach, and which of them are routines: not inlined, but called.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "ptx/module.hpp"

namespace warpsim::lower {

using OperandList = std::span<const ptx::Operand>;

/// The operands of a `call`.
struct Call {
  explicit Call(const ptx::Instruction& instruction);

  OperandList results, arguments;
  const ptx::Operand* target = nullptr;  ///< A function, or a register. Null if there is neither.
};

class CallGraph {
 public:
  /// A function is a routine if a call of it closes a cycle, or with `limits_growth` if its copies would be
  /// large.
  CallGraph(const ptx::Module& module, const ptx::FunctionInfo& kernel, bool limits_growth);

  bool is_routine(const ptx::FunctionInfo& function) const { return routines_.contains(&function); }
  /// The functions that are defined, whose addresses are taken, and that such a call fits.
  std::vector<const ptx::FunctionInfo*> candidates(const Call& call);

 private:
  struct Node {
    std::vector<const ptx::FunctionInfo*> callees;  ///< Once for each call.
    std::size_t callers = 0;
    std::size_t size = 0;  ///< In instructions, with its calls inlined.
    bool is_open = true;
  };

  std::vector<const ptx::FunctionInfo*> callees_of(const ptx::FunctionInfo& function);
  void find_addresses_taken();

  const ptx::Module& module_;
  std::optional<std::set<const ptx::FunctionInfo*>> addresses_taken_;
  std::set<const ptx::FunctionInfo*> routines_;
};

}  // namespace warpsim::lower
