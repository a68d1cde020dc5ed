#include "exec/ops/half.hpp"

#include "exec/ops/floating.hpp"

namespace warpsim::exec::ops {

u32 function_of_halves(u32 pair, Control control) {
  const SmallFloat format = format_in(control.bits);
  u32 result = 0;
  for (const unsigned shift : {0, 16}) {
    const float x = widened(pair >> shift, format);
    const float y = kind_in(control.bits) == 1 ? tanh_approx_f32(x) : exp2_approx_f32(x);
    result |= half_at(narrowed(y, format), 0, format, control) << shift;
  }
  return result;
}

}  // namespace warpsim::exec::ops
