// The hardware divides by first finding the divisor's reciprocal. It does that once for all divisions by the
// same value, before a loop if it can, and at compile time for a float literal. Only costs change.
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

}  // namespace

void share_reciprocals(Function& function) {
  const Flow flow(function);
  const Definitions definitions(function);
  std::map<std::pair<Opcode, Value>, BlockId> found_in;
  std::vector<std::pair<BlockId, Inst>> hoisted;
  for (const BlockId id : flow.order()) {
    for (Inst& inst : function.blocks[id].code) {
      const auto* const division = std::ranges::find(kDivisions, inst.opcode, &Division::opcode);
      if (division == kDivisions.end()) continue;
      const Value divisor = inst.sources[1];
      const bool is_float = has_trait(inst.opcode, exec::kFloat32);
      if (is_float && divisor.is_literal()) inst.recipe = "F";
      // LLVM moves a sign into the 1 of a reciprocal, which then looks like a division.
      if (is_float && inst.recipe.empty() && inst.sources[0].is(std::bit_cast<u32>(-1.0F)))
        inst.recipe = kScaledReciprocal;
      if (!inst.recipe.empty()) continue;
      const auto [earlier, is_first] = found_in.try_emplace({division->family, divisor}, id);
      if (!is_first && flow.dominates(earlier->second, id)) {
        inst.recipe = division->rest;
        continue;
      }
      earlier->second = id;
      const BlockId before = flow.hoisting_place(id);
      if (before == kNone || !flow.is_known_before(flow.loop_of(id), definitions.block_of(divisor))) continue;
      hoisted.emplace_back(before, filler(division->reciprocal, inst.origin));
      inst.recipe = division->rest;
    }
  }
  for (const auto& [id, inst] : hoisted) function.blocks[id].code.push_back(inst);
}

}  // namespace warpsim::lower
