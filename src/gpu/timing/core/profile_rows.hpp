// Gives each operation its row of the profile: its site in the source.
#pragma once

#include <limits>

#include "timing/core/steps.hpp"

namespace warpsim::timing {

/// A row's number has 16 bits. The sites beyond that count for their callers, or for no line.
inline void number_profile_rows(const exec::Program& program, Steps& steps) {
  std::vector<unsigned> rows(program.sites.size());
  for (std::size_t pc = 0; pc < program.annotations.size(); ++pc) {
    unsigned site = program.annotations[pc].site;
    const bool is_full = steps.row_sites.size() > std::numeric_limits<decltype(Blame::line)>::max();
    while (is_full && site != 0 && rows[site] == 0) site = program.sites[site].caller;
    if (site != 0 && rows[site] == 0) {
      rows[site] = steps.row_sites.size();
      steps.row_sites.push_back(site);
    }
    steps.ops[pc].line = rows[site];
  }
}

}  // namespace warpsim::timing
