// Some instructions serve a warp's lanes in turns, and ptxas makes loops of others. How many turns there are
// is known only at run time, so a delay before the operation stands for them.
#include <map>

#include "lower/analysis/definitions.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

using exec::DelayKind;

/// Shared memory itself does only the atomics on 32-bit integers, and exchanges.
bool is_swap_loop(const Inst& inst) {
  using enum exec::AtomicKind;
  if (inst.opcode != Opcode::atomic || inst.qualifiers.space != Space::shared) return false;
  const auto kind = inst.qualifiers.as<exec::AtomicKind>();
  return kind != exchange && kind != compare_swap && (inst.qualifiers.size != 4 || kind == add_float);
}

/// Whether ptxas can see that all the lanes name the same members.
bool is_one_team(Value members, const Definitions& definitions) {
  const Inst* inverse = definitions.of(members, Opcode::bit_xor);
  if (inverse != nullptr && inverse->sources[1].is_literal()) members = inverse->sources[0];
  return !members.is_reg() || definitions.of(members, Opcode::ballot) != nullptr;
}

}  // namespace

void charge_turns(Function& function) {
  const Definitions definitions(function);
  std::vector<std::vector<Inst>> charged;
  for (const Block& block : function.blocks) {
    std::map<Value, unsigned> shuffles;  // By their mask of members.
    for (const Inst& inst : block.code) {
      if (inst.opcode == Opcode::shuffle) ++shuffles[inst.sources.back()];
    }
    std::vector<Inst>& code = charged.emplace_back();
    for (const Inst& inst : block.code) {
      const auto delay = [&](DelayKind kind, Value source) {
        code.push_back({Opcode::delay, {}, {source}, {.control = static_cast<u32>(kind)}, inst.origin});
      };
      const Value members =
          inst.qualifiers.waits_for_members && !is_one_team(inst.sources.back(), definitions)
              ? inst.sources.back()
              : kZero;
      if (is_swap_loop(inst)) {
        delay(DelayKind::swap, inst.sources[0]);
        code.back().qualifiers.offset = inst.qualifiers.offset;
      }
      if (inst.opcode == Opcode::match && inst.qualifiers.control == 0)
        delay(DelayKind::match, inst.sources[0]);
      if (members.is_reg() && inst.opcode == Opcode::reduce) delay(DelayKind::reduce, members);
      if (members.is_reg() && (inst.opcode == Opcode::vote || inst.opcode == Opcode::ballot))
        delay(DelayKind::vote, members);
      if (members.is_reg() && inst.opcode == Opcode::shuffle) {
        // Before several shuffles, one match shows that all the members are here. Then those take no turns.
        const unsigned count = std::exchange(shuffles[members], 0);
        if (count != 0) delay(count == 1 ? DelayKind::shuffle : DelayKind::match, members);
      }
      code.push_back(inst);
      if (inst.opcode == Opcode::barrier && !inst.results.empty()) delay(DelayKind::vote, kZero);
    }
  }
  for (BlockId id = 0; id < charged.size(); ++id) function.blocks[id].code = std::move(charged[id]);
}

}  // namespace warpsim::lower
