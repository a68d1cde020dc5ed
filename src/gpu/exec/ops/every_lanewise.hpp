// The definitions of all the LANEWISE operations, for the handlers and for compiled kernels.
#pragma once

#include "exec/ops/bits.hpp"
#include "exec/ops/compare.hpp"
#include "exec/ops/convert.hpp"
#include "exec/ops/floating.hpp"
#include "exec/ops/half.hpp"
#include "exec/ops/integer.hpp"
