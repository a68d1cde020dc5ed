// How long a product of matrices keeps a sub-core's tensor pipe.
#pragma once

#include <cmath>

#include "config/config.hpp"
#include "exec/matrix/form.hpp"

namespace warpsim::timing {

/// At the pipe's peak rate, which is in inverse proportion to the width of the factors.
inline double peak_cycles(exec::MatrixForm form, const config::Config& config) {
  const double rate =
      form.a == exec::Element::f64 ? config.tensor.fp64_rate : config.tensor.rate * 16 / bits_of(form.a);
  return form.multiplications() / rate;
}

/// Of an mma.sync.
inline unsigned product_interval(exec::MatrixForm form, const config::Config& config) {
  const bool is_padded = config.tensor.pads_rows && form.rows() == 8 && form.is_fourfold == 0;
  const double cycles = peak_cycles(form, config) * (is_padded ? 2 : 1);
  constexpr double kLongest = 30'000;  // A step has 16 bits for it.
  return std::min(std::ceil(cycles), kLongest) + (form.a == exec::Element::f64 ? 0 : config.tensor.overhead);
}

}  // namespace warpsim::timing
