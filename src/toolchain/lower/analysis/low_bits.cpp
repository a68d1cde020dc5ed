#include "lower/analysis/low_bits.hpp"

#include "lower/analysis/flow.hpp"

namespace warpsim::lower {

// It starts by hoping for the best of what a loop carries, and gives up bits until nothing changes.
LowBits::LowBits(const Function& function) : known_(function.register_count(), {kUnseen}) {
  const Flow flow(function);
  for (bool changed = true; std::exchange(changed, false);) {
    const auto learn = [&](Reg reg, Known known) {
      constexpr u32 kEnough = 4;
      known.count = std::min(known.count, kEnough);
      known = common(known_[reg], {known.count, known.bits % (1U << known.count)});
      changed |= std::exchange(known_[reg], known) != known;
    };
    for (const BlockId id : flow.order()) {
      for (const Phi& phi : function.blocks[id].phis) {
        for (const auto& input : phi.inputs) {
          if (of(input.second).count != kUnseen) learn(phi.result, of(input.second));
        }
      }
      for (const Inst& inst : function.blocks[id].code) {
        for (const Reg result : inst.results)
          learn(result, result == inst.results[0] ? result_of(inst) : Known{});
      }
    }
  }
}

LowBits::Known LowBits::common(Known a, Known b) {
  if (a.count == kUnseen) return b;
  const u32 count = std::min({a.count, b.count, static_cast<u32>(std::countr_zero(a.bits ^ b.bits))});
  return {count, static_cast<u32>(a.bits % (u64{1} << count))};
}

LowBits::Known LowBits::result_of(const Inst& inst) const {
  const auto source = [&](unsigned index) { return of(inst.sources[index]); };
  const auto zeros = [](Known a) { return std::min<u32>(a.count, std::countr_zero(a.bits)); };
  const auto sum = [](Known a, Known b) { return Known{std::min(a.count, b.count), a.bits + b.bits}; };
  const auto product = [&](Known a, Known b) {
    return Known{std::min(a.count + zeros(b), b.count + zeros(a)), a.bits * b.bits};
  };
  switch (inst.opcode) {
    case Opcode::add: return sum(source(0), source(1));
    case Opcode::add64: return sum(source(0), source(2));
    case Opcode::sub: return sum(source(0), {source(1).count, -source(1).bits});
    case Opcode::mul_sub: return sum(product(source(0), source(1)), {source(2).count, -source(2).bits});
    case Opcode::mad:
    case Opcode::mad_wide_s:
    case Opcode::mad_wide_u: return sum(product(source(0), source(1)), source(2));
    case Opcode::shift_left:
      return is_small_shift(&inst) ? product(source(0), {32, 1U << inst.sources[1].id})
                                   : Known{zeros(source(0))};
    case Opcode::bit_and: return {std::max(zeros(source(0)), zeros(source(1)))};
    case Opcode::bit_or: return {std::min(source(0).count, source(1).count), source(0).bits | source(1).bits};
    case Opcode::bit_xor:
      return {std::min(source(0).count, source(1).count), source(0).bits ^ source(1).bits};
    case Opcode::select: return common(source(0), source(1));
    default: return {};
  }
}

}  // namespace warpsim::lower
