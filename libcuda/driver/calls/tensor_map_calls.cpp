// Entry points that describe tensors for bulk copies.
#include <cstring>

#include "cuda/core/library.hpp"
#include "exec/tensor_map.hpp"

namespace warpsim::cuda {
namespace {

void put_map(void* place, const std::optional<exec::TensorMap>& map) {
  constexpr Size kAlignment = 64;
  require(place != nullptr && reinterpret_cast<Pointer>(place) % kAlignment == 0 && map && map->is_valid());
  std::memcpy(place, &*map, sizeof *map);
}

}  // namespace

extern "C" {

Result cuTensorMapEncodeTiled(void* map, unsigned type, unsigned rank, Pointer address, const Uint64* sizes,
                              const Uint64* strides, const unsigned* box, const unsigned* steps,
                              unsigned interleave, unsigned swizzle, unsigned promotion, unsigned fill) {
  return entry([&] {
    put_map(map,
            exec::encode_tiled(
                {type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill}, box));
  });
}

Result cuTensorMapEncodeIm2col(void* map, unsigned type, unsigned rank, Pointer address, const Uint64* sizes,
                               const Uint64* strides, const int* lower_corner, const int* upper_corner,
                               unsigned channels, unsigned pixels, const unsigned* steps, unsigned interleave,
                               unsigned swizzle, unsigned promotion, unsigned fill) {
  return entry([&] {
    put_map(map, exec::encode_im2col(
                     {type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill},
                     lower_corner, upper_corner, channels, pixels));
  });
}

Result cuTensorMapReplaceAddress(void* map, Pointer address) {
  return entry([&] {
    exec::TensorMap changed;
    std::memcpy(&changed, &given(static_cast<char*>(map)), sizeof changed);
    changed.address = address;
    put_map(map, changed);
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
