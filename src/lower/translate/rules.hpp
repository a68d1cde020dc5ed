// The translation rules, by PTX opcode. To add an instruction, add its rule to the list in the file for its
// kind.
#pragma once

#include "lower/translate/translator.hpp"

namespace warpsim::lower {

struct Rule {
  std::string_view opcode;
  void (*translate)(Translator&, Statement&);
};

using Rules = std::span<const Rule>;

/// These two share opcodes such as `add`. The instruction's type chooses between them.
Rules integer_rules();
Rules float_rules();

Rules bit_rules();
Rules compare_rules();
Rules convert_rules();
Rules memory_rules();
Rules control_rules();
Rules warp_rules();
Rules texture_rules();

/// Takes .rn, .rm, .rp or .rz, if there is one.
exec::Rounding take_rounding(Statement& statement);

}  // namespace warpsim::lower
