// Entry points for arrays and mipmaps.
#include "cuda/core/array.hpp"

namespace warpsim::cuda {

extern "C" {

Result cuArray3DCreate_v2(Handle* array, const ArrayShape* shape) {
  return answer(array, [&] {
    const auto context = healthy_context();
    return publish(make_levels(given(shape), 1, *context)[0], context.get());
  });
}

Result cuArrayCreate_v2(Handle* array, const FlatArrayShape* flat) {
  if (flat == nullptr) return Result::invalid_value;
  const ArrayShape shape{flat->width, flat->height, 0, flat->element};
  return cuArray3DCreate_v2(array, &shape);
}

Result cuArray3DGetDescriptor_v2(ArrayShape* shape, Handle array) {
  return answer(shape, [&] { return get<Array>(array)->shape; });
}

Result cuArrayGetDescriptor_v2(FlatArrayShape* flat, Handle array) {
  return answer(flat, [&] {
    const ArrayShape shape = get<Array>(array)->shape;
    require(shape.depth == 0);
    return FlatArrayShape{shape.width, shape.height, shape.element};
  });
}

Result cuArrayDestroy(Handle handle) {
  return entry([&] {
    const auto array = get<Array>(handle);
    if (!array->is_level) retire(*array);
  });
}

Result cuMipmappedArrayCreate(Handle* mipmap, const ArrayShape* shape, unsigned levels) {
  return answer(mipmap, [&] {
    const auto context = healthy_context();
    const auto made = std::make_shared<Mipmap>();
    made->levels = make_levels(given(shape), levels, *context);
    for (const auto& level : made->levels) {
      level->is_level = true;
      publish(level, context.get());
    }
    return publish(made, context.get());
  });
}

Result cuMipmappedArrayGetLevel(Handle* array, Handle handle, unsigned level) {
  return answer(array, [&] {
    const auto mipmap = get<Mipmap>(handle);
    require(level < mipmap->levels.size());
    return mipmap->levels[level]->handle;
  });
}

Result cuMipmappedArrayDestroy(Handle handle) {
  return entry([&] {
    const auto mipmap = get<Mipmap>(handle);
    for (const auto& level : mipmap->levels) retire(*level);
    retire(*mipmap);
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
