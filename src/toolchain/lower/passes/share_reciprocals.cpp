// The hardware divides by first finding the divisor's reciprocal, for which it needs no dividend. It does
// that once for all divisions by the same value, before an innermost loop if it can, and at compile time for
// a float literal. Only costs change.
#include <algorithm>
#include <bit>
#include <map>

#include "lower/analysis/definitions.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

struct Division {
  Opcode opcode;
  Opcode family;  ///< Divisions of one family use the same reciprocal.
  Recipe reciprocal, rest;
};

constexpr std::array kDivisions{
    Division{Opcode::div_s, Opcode::div_s, "AXXEXeEMeWaa", "AWMPEePaaEEA"},
    Division{Opcode::rem_s, Opcode::div_s, "AXXEXeEMeWaa", "AWMPEPaEEA"},
    Division{Opcode::div_u, Opcode::div_u, "XXEXeEMWa", "WEMPEePEA"},
    Division{Opcode::rem_u, Opcode::div_u, "XXEXeEMWa", "WEMPEPEA"},
    Division{Opcode::div_full_f32, Opcode::div_full_f32, "PpFFX", "FFF"},
    Division{Opcode::div_approx_f32, Opcode::div_approx_f32, "PFX", "FF"},
};

/// Null if the operation has no reciprocal to share. A float's may then have got a shorter recipe.
const Division* settle_easy_division(Inst& inst) {
  const auto* const division = std::ranges::find(kDivisions, inst.opcode, &Division::opcode);
  if (division == kDivisions.end()) return nullptr;
  if (has_trait(inst.opcode, exec::kFloat32)) {
    if (inst.sources[1].is_literal()) inst.recipe = "F";
    // LLVM moves a sign into the 1 of a reciprocal, which then looks like a division.
    if (inst.recipe.empty() && inst.sources[0].is(std::bit_cast<u32>(-1.0F))) inst.recipe = kScaledReciprocal;
  }
  return inst.recipe.empty() ? division : nullptr;
}

}  // namespace

void share_reciprocals(Function& function) {
  const Flow flow(function);
  const Definitions definitions(function);
  struct Found {
    BlockId block;
    Reg stand_in;  ///< A copy of the divisor that takes as long as its reciprocal.
  };
  std::map<std::pair<Opcode, Value>, Found> reciprocals;
  std::vector<std::vector<Inst>> code(function.blocks.size());
  for (const BlockId id : flow.order()) {
    for (Inst inst : function.blocks[id].code) {
      if (const Division* const division = settle_easy_division(inst)) {
        const Value divisor = inst.sources[1];
        Found& found = reciprocals.try_emplace({division->family, divisor}, kNone).first->second;
        if (found.block == kNone || !flow.dominates(found.block, id)) {
          const BlockId before = flow.hoisting_place(id);
          const bool hoists = before != kNone && flow.is_innermost(flow.loop_of(id)) &&
                              flow.is_known_before(flow.loop_of(id), definitions.block_of(divisor));
          found = {id, function.add_register()};
          code[hoists ? before : id].push_back({.opcode = Opcode::bit_or,
                                                .results = {found.stand_in},
                                                .sources = {{.kind = divisor.kind, .id = divisor.id}, kZero},
                                                .origin = inst.origin,
                                                .recipe = division->reciprocal});
        }
        inst.sources[1] = {Value::Kind::reg, divisor.negated, divisor.absolute, found.stand_in};
        inst.recipe = division->rest;
      }
      code[id].push_back(std::move(inst));
    }
  }
  for (const BlockId id : flow.order()) function.blocks[id].code = std::move(code[id]);
}

}  // namespace warpsim::lower
