#include "lower/passes/folding.hpp"

#include <algorithm>

#include "exec/handlers.hpp"

namespace warpsim::lower {

ResultValues evaluate(const Inst& inst, const Function& function) {
  using exec::Slot;
  std::array<exec::Row, exec::kMaxSources> sources;
  std::array<exec::Row, exec::kMaxResults> results{};
  std::array<exec::Mask, 2> predicates{exec::kAllLanes, 0};
  const bool is_predicate = function.is_predicate[inst.results[0]];
  exec::Op op{.opcode = inst.opcode,
              .source_count = static_cast<std::uint8_t>(inst.sources.size()),
              .qualifiers = inst.qualifiers};
  for (u32 i = 0; i < inst.sources.size(); ++i) {
    const Value source = inst.sources[i];
    exec::fill(sources[i], exec::kAllLanes, source.id);
    op.sources[i] = source.is_literal() ? Slot(Slot::Bank::constants, i)
                                        : Slot(Slot::Bank::predicates, 0, source.negated);
    if (source.is_literal()) op.negate |= source.negated << i;
    op.absolute |= source.absolute << i;
  }
  for (u32 i = 0; i < inst.results.size(); ++i) {
    op.results[i] = is_predicate ? Slot(Slot::Bank::predicates, 1) : Slot(Slot::Bank::registers, i);
  }
  exec::choose_handler(op);
  exec::Context context(*exec::find_handlers("auto"));
  context.enter_rows(results.data(), sources.data(), predicates.data());
  context.execute(op, exec::kAllLanes);

  ResultValues values;
  for (u32 i = 0; i < inst.results.size(); ++i) {
    values.push_back(is_predicate ? Value::truth(predicates[1] != 0) : Value::literal(results[i][0]));
  }
  return values;
}

bool is_foldable(const Inst& inst) {
  // ptxas leaves a fused multiply-add of literals to the hardware, and with it the rest of a library
  // function.
  constexpr std::array kKept{Opcode::special, Opcode::image_query, Opcode::fma_f32, Opcode::fma_f64};
  return is_pure(inst) && std::ranges::count(kKept, inst.opcode) == 0 &&
         std::ranges::all_of(inst.sources,
                             [](Value v) { return v.is_literal() || v.kind == Value::Kind::truth; });
}

}  // namespace warpsim::lower
