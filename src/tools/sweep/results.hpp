// Gathers the points' statistics into one table.
#pragma once

#include <iosfwd>

#include "stats/launch_stats.hpp"
#include "sweep/plan.hpp"

namespace warpsim::sweep {

/// A field of a CSV file that a spreadsheet shows as text, even if it looks like a formula.
std::string csv_text(std::string text);

/// A point's value on each axis but the application's. Sizes are in bytes, so that they sort and plot.
std::vector<stats::Cell> varied_cells(const Plan& plan, std::size_t point);

/// A row for each launch of each point, and one for each point without launches. Nothing in it depends on
/// where or when the points ran.
void write_results(const Plan& plan, const Path& folder, std::ostream& csv);

}  // namespace warpsim::sweep
