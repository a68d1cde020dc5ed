// The operations on matrices. All the lanes of a warp do them together.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

/// mma.sync. Control is a MatrixForm, and the sources are A, B and C.
void matrix_product(Context& context, const Op& op, Mask lanes);

/// One warp's part of a wgmma. Sources: whether C counts, B's descriptor, A or its descriptor, and C.
void group_product(Context& context, const Op& op, Mask lanes);

/// Each row that these move is a block of 8 by 8 halves. The first eight lanes have the shared addresses of
/// the first block's lines, and so on. If control is 1, the blocks are transposed.
void load_matrix(Context& context, const Op& op, Mask lanes);
void store_matrix(Context& context, const Op& op, Mask lanes);

void transpose_matrix(Context& context, const Op& op, Mask lanes);

}  // namespace warpsim::exec::ops
