// A study, expanded into points and checked.
#pragma once

#include "config/config.hpp"
#include "sweep/grid.hpp"
#include "sweep/study.hpp"

namespace warpsim::sweep {

struct Plan {
  Grid grid;
  std::vector<Application> applications;  ///< Along the first axis, with every input as an absolute path.
  Words varied_keys;
  std::vector<config::Config> gpus;  ///< For each point of one application.

  const Application& application(std::size_t point) const { return applications[point / gpus.size()]; }
  const config::Config& gpu(std::size_t point) const { return gpus[point % gpus.size()]; }
};

/// Throws std::runtime_error unless every point's configuration is valid and every application is found.
Plan make_plan(Study study);

}  // namespace warpsim::sweep
