// An exact division or square root calls a subroutine for an unusual operand, and zero is one. Only the
// running program knows, so the operation's first instruction becomes a delay that looks at the operands.
#include "lower/passes/passes.hpp"

namespace warpsim::lower {

void charge_slow_paths(Function& function) {
  using exec::DelayKind;
  for (Block& block : function.blocks) {
    std::vector<Inst> code;
    for (Inst& inst : block.code) {
      const bool is_wide = inst.opcode == Opcode::div_f64 || inst.opcode == Opcode::sqrt_f64;
      const bool divides = inst.opcode == Opcode::div_f32 || inst.opcode == Opcode::div_f64;
      if (is_wide || divides || inst.opcode == Opcode::sqrt_f32) {
        const DelayKind kind = !divides ? DelayKind::root : is_wide ? DelayKind::divide64 : DelayKind::divide;
        Sources words;
        for (const Value word : {inst.sources[is_wide ? 1 : 0], inst.sources.back()}) {
          if (word.is_reg() && (words.empty() || divides)) words.push_back(word);
        }
        if (!words.empty()) {
          code.push_back({Opcode::delay, {}, words, {.control = static_cast<u32>(kind)}, inst.origin});
          inst.recipe = inst.issued().after(1);
        }
      }
      code.push_back(std::move(inst));
    }
    block.code = std::move(code);
  }
}

}  // namespace warpsim::lower
