#include "lower/translate/call_graph.hpp"

#include <algorithm>

namespace warpsim::lower {
namespace {

/// The most instructions that inlining one function may add.
constexpr std::size_t kMostInlined = 10'000;

}  // namespace

Call::Call(const ptx::Instruction& instruction) {
  const OperandList operands = instruction.operands;
  const std::size_t at = !operands.empty() && operands[0].kind == ptx::Operand::Kind::list ? 1 : 0;
  if (at == 1) results = operands[0].parts;
  if (at < operands.size()) target = &operands[at];
  if (at + 1 < operands.size()) arguments = operands[at + 1].parts;
}

CallGraph::CallGraph(const ptx::Module& module, const ptx::FunctionInfo& kernel, bool limits_growth)
    : module_(module) {
  std::map<const ptx::FunctionInfo*, Node> nodes{{&kernel, {callees_of(kernel)}}};
  std::vector<const ptx::FunctionInfo*> callees_first;
  // Each function under way, and how many of its calls have been followed.
  for (std::vector<std::pair<const ptx::FunctionInfo*, std::size_t>> path{{&kernel, 0}}; !path.empty();) {
    Node& caller = nodes[path.back().first];
    if (path.back().second == caller.callees.size()) {
      caller.is_open = false;
      callees_first.push_back(path.back().first);
      path.pop_back();
      continue;
    }
    const ptx::FunctionInfo* callee = caller.callees[path.back().second++];
    const auto [node, is_new] = nodes.try_emplace(callee);
    ++node->second.callers;
    if (is_new) {
      node->second.callees = callees_of(*callee);
      path.emplace_back(callee, 0);
    } else if (node->second.is_open) {
      routines_.insert(callee);
    }
  }
  if (!limits_growth) return;
  for (const ptx::FunctionInfo* function : callees_first) {
    Node& node = nodes[function];
    node.size = function->body.size();
    for (const ptx::FunctionInfo* callee : node.callees)
      node.size += is_routine(*callee) ? 0 : nodes[callee].size;
    if (node.callers > 1 && node.size * (node.callers - 1) > kMostInlined) routines_.insert(function);
  }
}

std::vector<const ptx::FunctionInfo*> CallGraph::callees_of(const ptx::FunctionInfo& function) {
  std::vector<const ptx::FunctionInfo*> callees;
  for (const ptx::Instruction& instruction : function.body) {
    if (instruction.opcode != "call") continue;
    const Call call(instruction);
    if (call.target == nullptr) continue;
    if (call.target->kind != ptx::Operand::Kind::function) {
      std::ranges::copy(candidates(call), std::back_inserter(callees));
    } else if (const auto* callee = module_.find_function(call.target->name);
               callee != nullptr && !callee->is_kernel) {
      callees.push_back(callee);
    }
  }
  return callees;
}

void CallGraph::find_addresses_taken() {
  addresses_taken_.emplace();
  const auto note = [&](const std::string& name) {
    const ptx::FunctionInfo* function = module_.find_function(name);
    if (function != nullptr && function->is_defined && !function->is_kernel)
      addresses_taken_->insert(function);
  };
  for (ptx::SymbolId id = 0; id < module_.symbols.size(); ++id) {
    for (const ptx::Relocation& relocation : module_.symbols[id].relocations) note(relocation.function);
  }
  for (const ptx::FunctionInfo& function : module_.functions) {
    for (const ptx::Instruction& instruction : function.body) {
      for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind == ptx::Operand::Kind::function && instruction.opcode != "call") note(operand.name);
      }
    }
  }
}

std::vector<const ptx::FunctionInfo*> CallGraph::candidates(const Call& call) {
  if (!addresses_taken_) find_addresses_taken();
  const auto fits = [&](const ptx::Operand& given, ptx::SymbolId parameter) {
    const auto words = [&](ptx::SymbolId id) { return (module_.symbols[id].size + 3) / 4; };
    return given.kind != ptx::Operand::Kind::symbol || words(given.symbol) == words(parameter);
  };
  std::vector<const ptx::FunctionInfo*> found;
  for (const ptx::FunctionInfo* function : *addresses_taken_) {
    if (std::ranges::equal(call.arguments, function->parameters, fits) &&
        (call.results.empty() || std::ranges::equal(call.results, function->results, fits)))
      found.push_back(function);
  }
  return found;
}

}  // namespace warpsim::lower
