// Which pipes take each unit's instructions, and how long they take there.
#pragma once

#include "config/config.hpp"
#include "exec/program.hpp"
#include "timing/core/pipes.hpp"

namespace warpsim::timing {

struct UnitTiming {
  Route route;
  unsigned latency, interval;
  unsigned typical_reads = 2;  ///< Of registers, by a step within an expansion.
  double least_slots = 0;  ///< For which nothing else issues, since its result takes both banks of registers.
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
    case Unit::wide: return {fma, pipe.wide_latency, 2 * pipe.fma_interval, 4, 1.5 * pipe.fma_interval};
    case Unit::fp32:
      return {pipe.fma_count > 1 ? Route::either_fma() : fma, pipe.fma_latency, pipe.fma_interval};
    case Unit::fp64:
      return {Route::only(Pipe::fp64), pipe.fp64_latency, pipe.fp64_interval, 4, 0.75 * pipe.fma_interval};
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

/// That of an operation's last instruction, which may differ from the rest of its unit's.
inline UnitTiming timing_of_last(const exec::Op& op, exec::Unit unit, bool is_cuda,
                                 const config::Config& config) {
  using enum exec::Opcode;
  UnitTiming timing = timing_of(unit, config);
  if (op.opcode == fma_f16x2 || op.opcode == fma_bf16x2) timing.latency *= 2;
  if (op.opcode == f16_to_f32 || op.opcode == compare_halves) timing.route = Route::only(Pipe::fma);
  if (op.opcode == compare_f64) timing.least_slots = 0;
  // A second word takes a cycle to reach the converter.
  if (unit == exec::Unit::convert64 && op.source_count == 2) {
    ++timing.latency;
    ++timing.interval;
  }
  // A work-item's numbers don't come from the unit that reads the others and the parameters.
  if (op.opcode == special && op.qualifiers.as<exec::Special>() <= exec::Special::local_z)
    timing.interval = config.pipe.alu_interval;
  // A constant under a guard does, since the uniform datapath can't load it. OpenCL's may be in global
  // memory.
  if (is_cuda && unit == exec::Unit::memory && op.qualifiers.space == exec::Space::constant &&
      op.guard != exec::Slot()) {
    timing.route = Route::only(Pipe::system);
    timing.interval = config.pipe.system_interval;
  }
  return timing;
}

}  // namespace warpsim::timing
