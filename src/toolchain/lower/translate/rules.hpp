// The translation rules, by PTX opcode. To add an instruction, add its rule to the list in the file for its
// kind, and its forms to forms.def.
#pragma once

#include "lower/translate/translator.hpp"

namespace warpsim::lower {

struct Rule {
  std::string_view opcode;
  void (*translate)(Translator&, Statement&);
};

using Rules = std::span<const Rule>;

/// These share opcodes such as `add`. The instruction's type chooses between them.
Rules integer_rules();
Rules float_rules();
Rules half_rules();

Rules bit_rules();
Rules compare_rules();
Rules convert_rules();
Rules memory_rules();
Rules control_rules();
Rules barrier_rules();
Rules warp_rules();
Rules texture_rules();

/// The words that a list of elements of one type fills, in memory's order.
std::vector<Value> gather_words(Translator& t, std::span<const ptx::Operand> elements, Type type);
/// The reverse. The elements start `shift` bits into the first word.
void scatter_words(Translator& t, std::span<const ptx::Operand> elements, Type type,
                   const std::vector<Value>& words, unsigned shift = 0);

exec::AtomicKind take_atomic_kind(Statement& s, Type type, Space space);

/// Takes .rn, .rm, .rp or .rz, if there is one.
exec::Rounding take_rounding(Statement& statement);

}  // namespace warpsim::lower
