#include "timing/core/op_traits.hpp"

namespace warpsim::timing {

using exec::Opcode;

MemoryUse memory_use(const exec::Program& program, const exec::Op& op) {
  using Kind = MemoryUse::Kind;
  MemoryUse use{Kind::exchange, op.result_count != 0, op.qualifiers.is_coherent()};
  if (op.opcode == Opcode::load || op.opcode == Opcode::image_read) use.kind = Kind::load;
  if (op.opcode == Opcode::store || op.opcode == Opcode::image_write) use.kind = Kind::store;
  if (op.opcode == Opcode::atomic) use.kind = Kind::atomic;
  if (op.opcode == Opcode::copy_async) {
    use.kind = Kind::load;
    use.is_copy = true;
    use.is_volatile = op.qualifiers.cache_hint == exec::CacheHint::bypass_l1;
  }
  if (op.opcode == Opcode::load_matrix)
    use = {.kind = Kind::load, .has_result = true, .blocks = op.result_count};
  if (op.opcode == Opcode::store_matrix)
    use = {.kind = Kind::store, .blocks = static_cast<std::uint8_t>(op.source_count - 1)};
  use.is_global = use.kind != Kind::exchange && op.qualifiers.space != exec::Space::shared &&
                  op.qualifiers.space != exec::Space::constant;
  use.is_image = op.opcode == Opcode::image_read || op.opcode == Opcode::image_write;
  use.is_narrow = op.opcode == Opcode::store && op.qualifiers.size < 4;
  if (use.kind != Kind::atomic) return use;
  const auto kind = op.qualifiers.as<exec::AtomicKind>();
  use.adds_floats = kind == exec::AtomicKind::add_float || kind == exec::AtomicKind::add_float_flushed;
  use.takes_halves = kind == exec::AtomicKind::compare_swap ||
                     (kind == exec::AtomicKind::add_float && op.qualifiers.size == 8);
  const exec::Slot value = op.sources[op.source_count - 1];
  use.counts_lanes = kind == exec::AtomicKind::add && !use.has_result &&
                     value.bank() == exec::Slot::Bank::constants &&
                     program.constants[value.index()] == exec::Constant{false, 1};
  // In CUDA, only where lowering has added the instructions that combine.
  use.is_combined = is_associative(kind) &&
                    (!program.is_cuda || program.annotations[&op - program.ops.data()].recipe.size() > 1);
  return use;
}

Stall reason_for(const exec::Op& op, MemoryUse use) {
  if (has_trait(op.opcode, exec::kAsynchronous)) {
    if (op.opcode == Opcode::group_product || op.opcode == Opcode::wait_for_products) return Stall::tensor;
    return op.qualifiers.space == exec::Space::shared ? Stall::mbarrier : Stall::async_copy;
  }
  if (op.opcode == Opcode::matrix_product) return Stall::tensor;
  if (op.opcode == Opcode::barrier) return Stall::barrier;
  if (op.opcode == Opcode::fence) return Stall::fence;
  if (op.opcode == Opcode::delay && op.qualifiers.as<exec::DelayKind>() <= exec::DelayKind::acquire)
    return Stall::fence;
  if (op.opcode == Opcode::delay && op.qualifiers.as<exec::DelayKind>() == exec::DelayKind::swap)
    return Stall::local_memory;
  if (exec::is_control(op.opcode)) return Stall::branch;
  if (use.kind == MemoryUse::Kind::exchange) return Stall::dependency;
  if (op.qualifiers.space == exec::Space::shared) return Stall::local_memory;
  return op.qualifiers.space == exec::Space::constant ? Stall::constant_memory : Stall::global_memory;
}

InstructionClass class_of(exec::Unit unit, const exec::Op& op, MemoryUse use) {
  if (op.opcode == Opcode::fence || exec::is_control(op.opcode)) return InstructionClass::control;
  switch (unit) {
    case exec::Unit::fp32: return InstructionClass::fp32;
    case exec::Unit::fp64: return InstructionClass::fp64;
    case exec::Unit::special:
    case exec::Unit::convert64: return InstructionClass::special;
    case exec::Unit::uniform: return InstructionClass::uniform;
    case exec::Unit::branch: return InstructionClass::control;
    case exec::Unit::tensor: return InstructionClass::tensor;
    case exec::Unit::memory: break;
    default: return InstructionClass::integer;
  }
  if (has_trait(op.opcode, exec::kAsynchronous)) return InstructionClass::control;
  if (use.kind == MemoryUse::Kind::exchange) return InstructionClass::exchange;
  if (use.kind == MemoryUse::Kind::atomic) return InstructionClass::atomic;
  return use.kind == MemoryUse::Kind::store ? InstructionClass::store : InstructionClass::load;
}

unsigned float_operations(Opcode opcode) {
  if (opcode == Opcode::fma_f32 || opcode == Opcode::fma_f64) return 2;
  return has_trait(opcode, exec::kFloat32 | exec::kFloat64) && !has_trait(opcode, exec::kComparison) &&
         opcode != Opcode::copy_f32;
}

}  // namespace warpsim::timing
