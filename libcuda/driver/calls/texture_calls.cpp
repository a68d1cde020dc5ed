// Entry points for texture and surface objects. The handle of one is the device address of its description.
#include <bit>
#include <cstring>

#include "cuda/core/array.hpp"
#include "cuda/core/attributes.hpp"
#include "image/texture.hpp"

namespace warpsim::cuda {
namespace {

using image::Texture;

void set_element(Texture& texture, Element element) {
  texture.channel_bytes = size_of(element) / element.channels;
  texture.channels = element.channels;
  texture.channel = element.type >= ElementType::f16  ? Texture::Channel::real
                    : element.type >= ElementType::s8 ? Texture::Channel::signed_integer
                                                      : Texture::Channel::unsigned_integer;
}

Texture texture_of_levels(const std::vector<std::shared_ptr<Array>>& levels) {
  constexpr unsigned kFaces = 6;
  const Array& first = *levels[0];
  Texture texture;
  set_element(texture, first.shape.element);
  texture.size = {unsigned(first.shape.width), unsigned(first.rows()), 1};
  const bool is_cubemap = (first.shape.flags & ArrayShape::cubemap) != 0;
  const bool has_layers = is_cubemap || (first.shape.flags & ArrayShape::layered) != 0;
  texture.is_cubemap = is_cubemap ? 1 : 0;
  (has_layers ? texture.layers : texture.size[2]) = first.slices() / (is_cubemap ? kFaces : 1);
  texture.is_tiled = first.rows() > 1 && levels.size() == 1 ? 1 : 0;
  texture.level_count = std::min<Size>(levels.size(), Texture::kMostLevels);
  for (unsigned index = 0; index < texture.level_count; ++index) {
    const Array& level = *levels[index];
    texture.levels.at(index) = {level.block->address() + level.offset, level.row_pitch,
                                level.row_pitch * level.rows()};
  }
  return texture;
}

Texture texture_of(const Resource& resource) {
  require(resource.type >= Resource::array && resource.type <= Resource::pitched);
  if (resource.type == Resource::array) return texture_of_levels({get<Array>(resource.handle)});
  if (resource.type == Resource::mipmap) return texture_of_levels(get<Mipmap>(resource.handle)->levels);
  Texture texture;
  set_element(texture, resource.element);
  texture.is_buffer = resource.type == Resource::linear ? 1 : 0;
  const Size width = resource.width / (texture.is_buffer != 0 ? texture.texel_bytes() : 1);
  const Size height = texture.is_buffer != 0 ? 1 : resource.height;
  const Size pitch = texture.is_buffer != 0 ? resource.width : resource.pitch;
  const Size longest = device_attribute(Attribute::linear_texture_width, 0);
  require(width - 1 < longest && height - 1 < longest && pitch >= width * texture.texel_bytes());
  require(block_at(resource.address) && resource.address % texture.texel_bytes() == 0);
  texture.size = {unsigned(width), unsigned(height), 1};
  texture.levels[0] = {resource.address, pitch, multiply_add(pitch, height)};
  return texture;
}

void set_sampling(Texture& texture, const Sampling& sampling, int resource_type) {
  const auto has = [&](Sampling::Flag flag) { return (sampling.flags & flag) != 0; };
  const bool is_integer = texture.channel != Texture::Channel::real;
  texture.normalizes_texels = is_integer && texture.channel_bytes < 4 && !has(Sampling::as_integer);
  texture.is_srgb = has(Sampling::srgb);
  if (texture.is_buffer != 0) return;
  texture.normalizes_coordinates = has(Sampling::normalized) || resource_type == Resource::mipmap;
  for (unsigned axis = 0; axis < texture.edges.size(); ++axis) {
    require(sampling.addressing[axis] >= 0 && sampling.addressing[axis] <= int(Texture::Edge::border));
    const auto edge = static_cast<Texture::Edge>(sampling.addressing[axis]);
    // Only normalised coordinates can wrap or mirror.
    texture.edges[axis] =
        texture.normalizes_coordinates != 0 || edge == Texture::Edge::border ? edge : Texture::Edge::clamp;
  }
  const bool gives_reals = !is_integer || texture.normalizes_texels != 0;
  texture.filters_texels = gives_reals && sampling.is_linear != 0;
  texture.filters_levels = gives_reals && sampling.blends_levels != 0;
  texture.level_bias = sampling.level_bias;
  texture.least_level = sampling.min_level;
  texture.greatest_level = sampling.max_level;
  texture.border = std::bit_cast<image::Color>(sampling.border);
}

/// After the part that kernels read, it has what the application said.
struct Description {
  Texture texture;
  Resource resource;
  Sampling sampling;
};

constexpr unsigned kTextureMark = 1, kSurfaceMark = 2;

Pointer place_description(const Description& description, unsigned mark) {
  const auto block = allocate(Block::Kind::hidden, sizeof description, *healthy_context());
  block->flags = mark;
  std::memcpy(block->buffer->allocation->data(), &description, sizeof description);
  return block->address();
}

std::shared_ptr<Block> block_of_object(Pointer object, unsigned mark) {
  auto block = block_from(object);
  require(block->kind == Block::Kind::hidden && block->flags == mark);
  return block;
}

const Description& description_of(Pointer object, unsigned mark) {
  return *reinterpret_cast<const Description*>(block_of_object(object, mark)->buffer->allocation->data());
}

Result destroy_object(Pointer object, unsigned mark) {
  return entry([&] {
    if (object != 0) release(*block_of_object(object, mark));
  });
}

}  // namespace

extern "C" {

Result cuTexObjectCreate(Pointer* object, const Resource* resource, const Sampling* sampling,
                         const void* view) {
  return answer(object, [&] {
    if (view != nullptr) unsupported("a texture's resource view");
    Description description{texture_of(given(resource)), *resource, given(sampling)};
    set_sampling(description.texture, *sampling, resource->type);
    return place_description(description, kTextureMark);
  });
}

Result cuSurfObjectCreate(Pointer* object, const Resource* resource) {
  return answer(object, [&] {
    require(given(resource).type == Resource::array);
    return place_description({texture_of(*resource), *resource}, kSurfaceMark);
  });
}

Result cuTexObjectDestroy(Pointer object) { return destroy_object(object, kTextureMark); }
Result cuSurfObjectDestroy(Pointer object) { return destroy_object(object, kSurfaceMark); }

Result cuTexObjectGetResourceDesc(Resource* resource, Pointer object) {
  return answer(resource, [&] { return description_of(object, kTextureMark).resource; });
}

Result cuTexObjectGetTextureDesc(Sampling* sampling, Pointer object) {
  return answer(sampling, [&] { return description_of(object, kTextureMark).sampling; });
}

Result cuSurfObjectGetResourceDesc(Resource* resource, Pointer object) {
  return answer(resource, [&] { return description_of(object, kSurfaceMark).resource; });
}

}  // extern "C"
}  // namespace warpsim::cuda
