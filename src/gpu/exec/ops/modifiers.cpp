#include "exec/ops/modifiers.hpp"

#include <cmath>

namespace warpsim::exec::ops {

[[gnu::noinline]] void flush_rounded_up(Context& context, const Op& op, Mask lanes) {
  if (!may_round_up(op.opcode)) return;
  const FloatEnvironment environment(op.qualifiers.rounding);
  each_lane(lanes, [&](unsigned lane) {
    const auto source = [&](unsigned index) -> double {
      return std::bit_cast<float>(context.row(op.sources[index])[lane]);
    };
    const double exact = op.opcode == Opcode::div_f32
                             ? source(0) / source(1)
                             : source(0) * source(1) + (op.opcode == Opcode::fma_f32 ? source(2) : 0);
    const volatile auto doubled =
        static_cast<float>(2 * exact);  // Volatile, so that it is rounded with its sign.
    if (std::abs(doubled) < 0x1p-125F) context.row(op.results[0])[lane] &= kSignBit;
  });
}

}  // namespace warpsim::exec::ops
