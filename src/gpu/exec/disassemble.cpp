// Prints a lowered program.
#include <fmt/format.h>

#include "exec/program.hpp"

namespace warpsim::exec {
namespace {

std::string slot_text(const Program& program, Slot slot) {
  if (slot.bank() == Slot::Bank::predicates) {
    if (slot.index() == 0) return slot.negated() ? "false" : "true";
    return fmt::format("{}p{}", slot.negated() ? "!" : "", slot.index());
  }
  if (slot.bank() == Slot::Bank::registers) return fmt::format("r{}", slot.index());
  if (slot.bank() == Slot::Bank::scratch) return "_";
  const Constant constant = program.constants[slot.index()];
  return constant.is_launch_word ? fmt::format("c[{}]", constant.value)
                                 : fmt::format("{:#x}", constant.value);
}

}  // namespace

std::string disassemble(const Program& program, const Op& op) {
  constexpr std::array kSpaces{"global", "constant", "shared", "stack", "generic"};
  std::string text = op.guard == Slot() ? "" : fmt::format("@{} ", slot_text(program, op.guard));
  text += info(op.opcode).name;
  if (op.qualifiers.size != 0) {
    text += fmt::format(".{}.{}", kSpaces[static_cast<int>(op.qualifiers.space)], op.qualifiers.size * 8);
  }
  for (const Slot result : program.results_of(op)) text += fmt::format(" {}", slot_text(program, result));
  if (op.result_count != 0) text += " =";
  for (unsigned i = 0; i < op.source_count; ++i) {
    const std::string name = slot_text(program, op.sources[i]);
    text += (op.negate >> i & 1) != 0 ? " -" : " ";
    text += (op.absolute >> i & 1) != 0 ? fmt::format("|{}|", name) : name;
  }
  for (const Slot source : program.sources_of(op).subspan(op.source_count))
    text += fmt::format(" {}", slot_text(program, source));
  if (op.qualifiers.offset != 0) text += fmt::format(" {:+}", op.qualifiers.offset);
  if (op.qualifiers.control != 0 || op.opcode == Opcode::branch)
    text += fmt::format(" #{}", op.qualifiers.control);
  return text;
}

std::string disassemble(const Program& program) {
  std::string text;
  for (std::size_t pc = 0; pc < program.ops.size(); ++pc) {
    text += fmt::format("{:5}  {:56} {}\n", pc, disassemble(program, program.ops[pc]),
                        program.annotations[pc].recipe.text());
  }
  return text;
}

}  // namespace warpsim::exec
