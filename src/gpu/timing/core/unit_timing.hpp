// Which pipes take each unit's instructions, and how long they take there.
#pragma once

#include "config/config.hpp"
#include "exec/recipe.hpp"
#include "timing/core/pipes.hpp"

namespace warpsim::timing {

struct UnitTiming {
  Route route;
  unsigned latency, interval;
  unsigned typical_reads = 2;  ///< Of registers, by a step within an expansion.
};

inline UnitTiming timing_of(exec::Unit unit, const config::Config& config) {
  using exec::Unit;
  const auto& pipe = config.pipe;
  const Route fma = Route::only(Pipe::fma);
  switch (unit) {
    case Unit::alu: return {Route::only(Pipe::alu), pipe.alu_latency, pipe.alu_interval};
    case Unit::guard:
      return {Route::only(Pipe::alu), pipe.alu_latency + config.control.guard_latency, pipe.alu_interval};
    case Unit::either: return {Route::either_integer(), pipe.alu_latency, pipe.alu_interval};
    case Unit::multiply: return {fma, pipe.fma_latency, pipe.fma_interval};
    case Unit::wide: return {fma, pipe.wide_latency, 2 * pipe.fma_interval, 4};
    case Unit::fp32:
      return {pipe.fma_count > 1 ? Route::either_fma() : fma, pipe.fma_latency, pipe.fma_interval};
    case Unit::fp64: return {Route::only(Pipe::fp64), pipe.fp64_latency, pipe.fp64_interval, 4};
    case Unit::special:
    case Unit::convert64: return {Route::only(Pipe::special), pipe.special_latency, pipe.special_interval, 1};
    case Unit::system: return {Route::only(Pipe::system), pipe.system_latency, pipe.system_interval};
    case Unit::uniform: return {Route::only(Pipe::uniform), pipe.uniform_latency, pipe.uniform_interval, 0};
    case Unit::tensor: return {Route::only(Pipe::tensor), config.tensor.latency, 1};
    case Unit::memory: return {Route::only(Pipe::memory), config.local.latency, pipe.memory_interval};
    case Unit::branch: break;
  }
  return {Route::only(Pipe::branch), config.control.branch_latency, config.control.branch_interval, 0};
}

}  // namespace warpsim::timing
