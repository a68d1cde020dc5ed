#include "cuda/core/array.hpp"

#include <bit>

namespace warpsim::cuda {
namespace {

void check_shape(const ArrayShape& shape) {
  constexpr Size kLongest = 1 << 17, kFaces = 6;
  constexpr unsigned kKnownFlags = 0xf;
  if ((shape.flags & ~kKnownFlags) != 0) unsupported("an array that is sparse, deferred or for graphics");
  const bool is_layered = (shape.flags & ArrayShape::layered) != 0;
  require(shape.width > 0 && std::max({shape.width, shape.height, shape.depth}) <= kLongest);
  require(is_layered ? shape.depth > 0 : shape.depth == 0 || shape.height > 0);
  if ((shape.flags & ArrayShape::cubemap) != 0)
    require(shape.width == shape.height && (is_layered ? shape.depth % kFaces == 0 : shape.depth == kFaces));
}

}  // namespace

Size size_of(Element element) {
  using enum ElementType;
  require(element.channels == 1 || element.channels == 2 || element.channels == 4);
  const ElementType type = element.type;
  const Size bytes = type == u8 || type == s8 ? 1 : type == u16 || type == s16 || type == f16 ? 2 : 4;
  require(bytes < 4 || type == u32 || type == s32 || type == f32);
  return bytes * element.channels;
}

std::vector<std::shared_ptr<Array>> make_levels(const ArrayShape& shape, unsigned count,
                                                const Context& context) {
  check_shape(shape);
  const bool is_volume = (shape.flags & (ArrayShape::layered | ArrayShape::cubemap)) == 0;
  const Size longest = std::max({shape.width, shape.height, is_volume ? shape.depth : 0});
  std::vector<std::shared_ptr<Array>> levels;
  Size bytes = 0;
  for (unsigned level = 0; level < std::clamp<Size>(count, 1, std::bit_width(longest)); ++level) {
    const auto shrunk = [&](Size size) { return size == 0 ? 0 : std::max<Size>(size >> level, 1); };
    Array& array = *levels.emplace_back(std::make_shared<Array>());
    array.shape = {shrunk(shape.width), shrunk(shape.height), is_volume ? shrunk(shape.depth) : shape.depth,
                   shape.element, shape.flags};
    array.row_pitch = array.row_bytes();
    array.offset = bytes;
    bytes += array.bytes();
  }
  const auto block = released_at_end(allocate(Block::Kind::hidden, bytes, context));
  for (const auto& array : levels) array->block = block;
  return levels;
}

}  // namespace warpsim::cuda
