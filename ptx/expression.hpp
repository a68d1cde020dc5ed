// Literals, and the folding of constant expressions into one operand.
#pragma once

#include "ptx/module.hpp"

namespace warpsim::ptx {

/// Decimal, 0x, 0b or octal, with an optional U.
std::uint64_t integer_literal(std::string_view text, Location where);
/// 0f and 8 digits, 0d and 16, or a decimal fraction.
Operand float_literal(std::string_view text, Location where);
/// The text between the quotes, with its escapes undone.
std::string string_literal(std::string_view text);

Operand integer(std::uint64_t value);
Operand compound(Operand::Kind kind, std::vector<Operand> parts);
/// `[parts...]`, with the first part's offset moved into the address.
Operand address(std::vector<Operand> parts, Location where);

/// Without the parentheses around it.
Operand unwrapped(Operand operand);

Operand fold(char operation, Operand operand, Location where);
/// Shifts are '<' and '>'. Between two registers, '|' makes a pair.
Operand fold(Operand left, char operation, Operand right, Location where);

}  // namespace warpsim::ptx
