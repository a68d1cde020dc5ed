// Refuses instructions that have no meaning in PTX, so that no rule gives one a meaning by accident.
#pragma once

#include "lower/translate/statement.hpp"

namespace warpsim::lower {

/// Fails unless the modifiers and operands are those of a line of forms.def.
void check_form(const Statement& statement, const ptx::SymbolTable& symbols);
/// Fails if it is a matrix or asynchronous instruction, or one on small floats, that such a GPU lacks.
void check_capability(const Statement& statement, double compute_capability);

}  // namespace warpsim::lower
