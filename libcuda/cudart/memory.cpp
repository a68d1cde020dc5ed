// Entry points that allocate and set memory, and that say what a pointer is.
#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

/// A slice at a time, unless they are all one run of rows.
template <typename SetRows>
Result set_volume(const PitchedPointer& memory, const Extent& extent, const SetRows& set_rows) {
  return call([&] {
    if (extent.x == 0 || extent.y == 0) return;
    if (extent.y == memory.height) return check(set_rows(memory.address, multiply_add(extent.y, extent.z)));
    require(extent.z <= 1 || (extent.x <= memory.pitch && extent.y < memory.height));
    // The last comes first, so that a volume which is too large is refused at once.
    for (Size z = extent.z; z-- > 0;)
      check(set_rows(multiply_add(z, multiply_add(memory.height, memory.pitch), memory.address), extent.y));
  });
}

}  // namespace

extern "C" {

Result cudaMalloc(Pointer* address, Size size) {
  return call([&] {
    given(address) = 0;
    if (size != 0) check(cuMemAlloc_v2(address, size));
  });
}

Result cudaMallocManaged(Pointer* address, Size size, unsigned flags) {
  return call([&] {
    given(address) = 0;
    if (size != 0) check(cuMemAllocManaged(address, size, flags));
  });
}

Result cudaMallocPitch(Pointer* address, Size* pitch, Size width, Size height) {
  return call([&] {
    given(address) = given(pitch) = 0;
    if (width != 0 && height != 0) check(cuMemAllocPitch_v2(address, pitch, width, height, sizeof(float)));
  });
}

Result cudaMalloc3D(PitchedPointer* memory, Extent extent) {
  return call([&] {
    given(memory) = {0, 0, extent.x, extent.y};
    check(cudaMallocPitch(&memory->address, &memory->pitch, extent.x,
                          multiply_add(extent.y, extent.z, 0, Result::out_of_memory)));
  });
}

Result cudaPointerGetAttributes(PointerAttributes* attributes, Pointer address) {
  return call([&] {
    using enum PointerAttribute;
    int is_shared = 0;
    constexpr std::array kAsked{memory_type, device, device_pointer, host_pointer, is_managed};
    std::array<void*, kAsked.size()> places{&given(attributes).type, &attributes->ordinal,
                                            &attributes->on_device, &attributes->on_host, &is_shared};
    check(cuPointerGetAttributes(kAsked.size(), kAsked.data(), places.data(), address));
    if (is_shared != 0) attributes->type = PointerAttributes::managed;
  });
}

Result cudaMemset2D(Pointer to, Size pitch, int value, Size width, Size height) {
  return call([&] { check(cuMemsetD2D8_v2(to, pitch, value, width, height)); });
}

Result cudaMemset2DAsync(Pointer to, Size pitch, int value, Size width, Size height, Handle stream) {
  return call([&] { check(cuMemsetD2D8Async(to, pitch, value, width, height, stream)); });
}

Result cudaMemset(Pointer to, int value, Size size) { return cudaMemset2D(to, size, value, size, 1); }

Result cudaMemsetAsync(Pointer to, int value, Size size, Handle stream) {
  return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

Result cudaMemset3D(PitchedPointer to, int value, Extent extent) {
  return set_volume(to, extent, [&](Pointer first, Size rows) {
    return cudaMemset2D(first, to.pitch, value, extent.x, rows);
  });
}

Result cudaMemset3DAsync(PitchedPointer to, int value, Extent extent, Handle stream) {
  return set_volume(to, extent, [&](Pointer first, Size rows) {
    return cudaMemset2DAsync(first, to.pitch, value, extent.x, rows, stream);
  });
}

}  // extern "C"

WARPSIM_PER_THREAD(cudaMemset, _ptds, 3)
WARPSIM_PER_THREAD(cudaMemset2D, _ptds, 5)
WARPSIM_PER_THREAD(cudaMemset3D, _ptds, 3)
WARPSIM_PER_THREAD(cudaMemsetAsync, _ptsz, 4)
WARPSIM_PER_THREAD(cudaMemset2DAsync, _ptsz, 6)
WARPSIM_PER_THREAD(cudaMemset3DAsync, _ptsz, 4)

}  // namespace warpsim::cuda
