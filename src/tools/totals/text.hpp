// Puts users' names and tables of figures on a terminal.
#pragma once

#include <string>
#include <vector>

namespace warpsim::totals {

/// Cuts a long text. Texts that differ still do.
std::string shortened(std::string text, std::size_t length = 200);

/// Without the control characters that a terminal would act on.
std::string printable(std::string text);

using Table = std::vector<std::vector<std::string>>;

/// The first column is aligned left, and the others right.
std::string laid_out(const Table& table);

}  // namespace warpsim::totals
