// Entry points for arrays, textures and surfaces.
#include <algorithm>
#include <bit>

#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

ArrayShape shape_of(const Channels* channels, const Extent& extent, unsigned flags) {
  return {extent.x, extent.y, extent.z, element_of(given(channels)), flags};
}

Resource driver_resource(const RuntimeResource* resource) {
  Resource same{.type = given(resource).type, .address = resource->address};
  if (same.type != Resource::linear && same.type != Resource::pitched) return same;
  same.element = element_of(resource->channels);
  same.width = resource->width;
  same.height = resource->height;
  same.pitch = resource->pitch;
  return same;
}

Result describe_resource(RuntimeResource* result, Pointer object, Result (*ask)(Resource*, Pointer)) {
  return call([&] {
    Resource same;
    check(ask(&same, object));
    given(result) = {same.type, same.address, {}, same.width, same.height, same.pitch};
    if (same.type >= Resource::linear) result->channels = channels_of(same.element);
  });
}

Element element_in(const Resource& resource) {
  if (resource.type >= Resource::linear) return resource.element;
  Handle array = resource.handle;
  if (resource.type == Resource::mipmap) check(cuMipmappedArrayGetLevel(&array, resource.handle, 0));
  ArrayShape shape;
  check(cuArray3DGetDescriptor_v2(&shape, array));
  return shape.element;
}

}  // namespace

Element element_of(const Channels& channels) {
  const int bits = channels.bits[0];
  const unsigned count = std::ranges::find(channels.bits, 0) - channels.bits.begin();
  for (unsigned index = 0; index < channels.bits.size(); ++index)
    require(channels.bits[index] == (index < count ? bits : 0), Result::invalid_channels);
  require((bits == 8 || bits == 16 || bits == 32) && count != 3, Result::invalid_channels);
  const int step = std::countr_zero(unsigned(bits) / 8);
  switch (channels.kind) {
    case Channels::signed_integer: return {ElementType{int(ElementType::s8) + step}, count};
    case Channels::unsigned_integer: return {ElementType{int(ElementType::u8) + step}, count};
    case Channels::real:
      require(bits > 8, Result::invalid_channels);
      return {bits == 16 ? ElementType::f16 : ElementType::f32, count};
    default: absent("a channel format other than signed, unsigned and float"); fail(Result::invalid_channels);
  }
}

Channels channels_of(Element element) {
  Channels channels{.kind = element.type >= ElementType::f16  ? Channels::real
                            : element.type >= ElementType::s8 ? Channels::signed_integer
                                                              : Channels::unsigned_integer};
  std::fill_n(channels.bits.begin(), element.channels, size_of(element) / element.channels * 8);
  return channels;
}

extern "C" {

Channels cudaCreateChannelDesc(int x, int y, int z, int w, int kind) { return {{x, y, z, w}, kind}; }

Result cudaMalloc3DArray(Handle* array, const Channels* channels, Extent extent, unsigned flags) {
  return call([&] {
    const ArrayShape shape = shape_of(channels, extent, flags);
    check(cuArray3DCreate_v2(array, &shape));
  });
}

Result cudaMallocArray(Handle* array, const Channels* channels, Size width, Size height, unsigned flags) {
  return cudaMalloc3DArray(array, channels, {width, height}, flags);
}

Result cudaMallocMipmappedArray(Handle* mipmap, const Channels* channels, Extent extent, unsigned levels,
                                unsigned flags) {
  return call([&] {
    const ArrayShape shape = shape_of(channels, extent, flags);
    check(cuMipmappedArrayCreate(mipmap, &shape, levels));
  });
}

Result cudaFreeArray(Handle array) {
  return call([&] { check(array != nullptr ? cuArrayDestroy(array) : Result::success); });
}

Result cudaFreeMipmappedArray(Handle mipmap) {
  return call([&] { check(mipmap != nullptr ? cuMipmappedArrayDestroy(mipmap) : Result::success); });
}

Result cudaArrayGetInfo(Channels* channels, Extent* extent, unsigned* flags, Handle array) {
  return call([&] {
    ArrayShape shape;
    check(cuArray3DGetDescriptor_v2(&shape, array));
    store(channels, channels_of(shape.element));
    store(extent, Extent{shape.width, shape.height, shape.depth});
    store(flags, shape.flags);
  });
}

Result cudaGetChannelDesc(Channels* channels, Handle array) {
  return cudaArrayGetInfo(channels, nullptr, nullptr, array);
}

Result cudaCreateTextureObject(Pointer* object, const RuntimeResource* resource,
                               const RuntimeSampling* sampling, const void* view) {
  return call([&] {
    const Resource source = driver_resource(resource);
    const RuntimeSampling& asked = given(sampling);
    const Element element = element_in(source);
    const bool is_real = element.type >= ElementType::f16, is_wide = size_of(element) / element.channels == 4;
    require(asked.normalizes_texels == 0 || !is_wide, Result::invalid_norm);
    require(asked.is_linear == 0 || is_real || asked.normalizes_texels != 0, Result::invalid_filter);
    const auto flag = [](bool is_set, unsigned value) { return is_set ? value : 0; };
    const unsigned flags = flag(asked.normalizes_texels == 0, Sampling::as_integer) |
                           flag(asked.normalizes_coordinates != 0, Sampling::normalized) |
                           flag(asked.is_srgb != 0, Sampling::srgb) |
                           flag(asked.is_exact_trilinear != 0, Sampling::exact_trilinear) |
                           flag(asked.is_seamless != 0, Sampling::seamless);
    const Sampling same{asked.addressing, asked.is_linear,     flags,
                        asked.anisotropy, asked.blends_levels, asked.level_bias,
                        asked.min_level,  asked.max_level,     asked.border};
    check(cuTexObjectCreate(object, &source, &same, view));
  });
}

Result cudaGetTextureObjectTextureDesc(RuntimeSampling* sampling, Pointer object) {
  return call([&] {
    Sampling same;
    check(cuTexObjectGetTextureDesc(&same, object));
    const auto has = [&](unsigned flag) { return (same.flags & flag) != 0 ? 1 : 0; };
    given(sampling) = {same.addressing,        same.is_linear,     1 - has(Sampling::as_integer),
                       has(Sampling::srgb),    same.border,        has(Sampling::normalized),
                       same.anisotropy,        same.blends_levels, same.level_bias,
                       same.min_level,         same.max_level,     has(Sampling::exact_trilinear),
                       has(Sampling::seamless)};
  });
}

Result cudaCreateSurfaceObject(Pointer* object, const RuntimeResource* resource) {
  return call([&] {
    const Resource source = driver_resource(resource);
    check(cuSurfObjectCreate(object, &source));
  });
}

Result cudaGetTextureObjectResourceDesc(RuntimeResource* resource, Pointer object) {
  return describe_resource(resource, object, cuTexObjectGetResourceDesc);
}

Result cudaGetSurfaceObjectResourceDesc(RuntimeResource* resource, Pointer object) {
  return describe_resource(resource, object, cuSurfObjectGetResourceDesc);
}

}  // extern "C"
}  // namespace warpsim::cuda
