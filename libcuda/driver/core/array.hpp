// Arrays: the opaque memory of textures and surfaces. Ours lie row by row, one level after another.
#pragma once

#include "cuda/core/memory.hpp"

namespace warpsim::cuda {

struct Array : Object {
  Size row_bytes() const { return shape.width * size_of(shape.element); }
  Size rows() const { return std::max<Size>(shape.height, 1); }
  Size slices() const { return std::max<Size>(shape.depth, 1); }
  Size bytes() const { return row_pitch * rows() * slices(); }

  ArrayShape shape;
  Size row_pitch = 0;
  std::shared_ptr<Block> block;
  Size offset = 0;
  bool is_level = false;  ///< Of a mipmap.
};

struct Mipmap : Object {
  std::vector<std::shared_ptr<Array>> levels;
};

/// The levels share one block.
std::vector<std::shared_ptr<Array>> make_levels(const ArrayShape& shape, unsigned count,
                                                const Context& context);

}  // namespace warpsim::cuda
